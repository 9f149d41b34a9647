import type { Frame } from "../thermal/index.js";

/** Lengths are in frame widths, from the top left. */
export type Point = readonly [x: number, y: number];

/** A rod with round ends, whose radius and temperature (°C) change evenly from one end to the other. */
export interface Rod {
  readonly ends: readonly [Point, Point];
  readonly radii: readonly [number, number];
  readonly degrees: readonly [number, number];
  /** How much colder it looks at its outline, where the surface turns away from the camera. */
  readonly rim: number;
}

/** Lays one body, the union of some rods, over the frame. The lens blurs its outline over about two pixels. */
export function paintRods(
  { width, height, values }: Frame,
  rods: readonly Rod[],
  onCover?: (pixel: number) => void,
): void {
  const depths = new Float32Array(values.length).fill(-Infinity);
  const weights = new Float32Array(values.length);
  const sums = new Float32Array(values.length);
  for (const { ends, radii, degrees, rim } of rods) {
    const [[x0, y0], [x1, y1]] = ends;
    const [dx, dy, margin] = [x1 - x0, y1 - y0, Math.max(...radii) + 2 / width];
    const span = (a: number, b: number, size: number) => [
      Math.max(0, Math.floor((Math.min(a, b) - margin) * width)),
      Math.min(size, Math.ceil((Math.max(a, b) + margin) * width)),
    ];
    const [[left, right], [top, bottom]] = [span(x0, x1, width), span(y0, y1, height)];
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const x = column / width - x0;
        const y = row / width - y0;
        const along = clamp((x * dx + y * dy) / (dx * dx + dy * dy || 1));
        const radius = radii[0] + along * (radii[1] - radii[0]);
        const depth = radius - Math.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2);
        // Where rods overlap, the one that a pixel lies deepest in counts most.
        const weight = Math.exp(120 * depth);
        const pixel = row * width + column;
        depths[pixel] = Math.max(depths[pixel], depth);
        weights[pixel] += weight;
        sums[pixel] +=
          weight *
          (degrees[0] + along * (degrees[1] - degrees[0]) - rim * Math.exp(-Math.max(depth, 0) / 0.01));
      }
    }
  }
  for (let pixel = 0; pixel < values.length; pixel++) {
    const cover = clamp(0.5 + (depths[pixel] * width) / 2);
    if (cover > 0) values[pixel] += cover * (sums[pixel] / weights[pixel] - values[pixel]);
    if (cover > 0.5) onCover?.(pixel);
  }
}

function clamp(fraction: number): number {
  return Math.min(1, Math.max(0, fraction));
}
