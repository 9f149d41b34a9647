import type { Size, Vertex } from "../../../labels/index.js";

/** Half a pixel's diagonal: a smaller disc could pass between pixel centres and paint nothing. */
const SMALLEST_RADIUS = Math.SQRT1_2;

/** Visits each pixel whose centre is within `radius` of the segment from a to b. */
export function sweepDisc(
  { width, height }: Size,
  [ax, ay]: Vertex,
  [bx, by]: Vertex,
  wantedRadius: number,
  visit: (pixel: number) => void,
): void {
  const radius = Math.max(wantedRadius, SMALLEST_RADIUS);
  const [dx, dy] = [bx - ax, by - ay];
  const lengthSquared = dx * dx + dy * dy || 1;
  const left = Math.max(0, Math.floor(Math.min(ax, bx) - radius));
  const right = Math.min(width, Math.max(ax, bx) + radius);
  const bottom = Math.min(height, Math.max(ay, by) + radius);
  for (let y = Math.max(0, Math.floor(Math.min(ay, by) - radius)); y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const px = x + 0.5 - ax;
      const py = y + 0.5 - ay;
      // The nearest point of the segment is a + t·(b − a).
      const t = Math.min(1, Math.max(0, (px * dx + py * dy) / lengthSquared));
      if ((px - t * dx) ** 2 + (py - t * dy) ** 2 <= radius * radius) visit(y * width + x);
    }
  }
}
