import type { Bounds } from "../../labels/index.js";
import type { PixelBox } from "../../thermal/index.js";
import { type Candidate, MASK_SIDE } from "./network.js";

/** The box around a candidate's mask, in the pixels of the image whose `window` the network saw. */
export function boundsOf({ logits }: Candidate, window: PixelBox): Bounds | undefined {
  const cells = [MASK_SIDE, MASK_SIDE, 0, 0];
  for (let i = 0; i < logits.length; i++) {
    if (logits[i] <= 0) continue;
    const row = Math.floor(i / MASK_SIDE);
    cells[0] = Math.min(cells[0], i % MASK_SIDE);
    cells[1] = Math.min(cells[1], row);
    cells[2] = Math.max(cells[2], (i % MASK_SIDE) + 1);
    cells[3] = row + 1;
  }
  const x = (cell: number) => window.left + (cell * window.width) / MASK_SIDE;
  const y = (cell: number) => window.top + (cell * window.height) / MASK_SIDE;
  return cells[3] > 0 ? [x(cells[0]), y(cells[1]), x(cells[2]), y(cells[3])] : undefined;
}

/** Sets to 1, and counts, the pixels within `bounds` at whose centres the interpolated logits are positive. */
export function paintMask(
  { width, mask }: { readonly width: number; readonly mask: Uint8Array },
  { logits }: Candidate,
  window: PixelBox,
  bounds: Bounds,
): number {
  const cellOf = (pixel: number, length: number) =>
    Math.max(0, Math.min(MASK_SIDE - 1.001, ((pixel + 0.5) * MASK_SIDE) / length - 0.5));
  const [left, top, right, bottom] = bounds.map(Math.round);
  let pixels = 0;
  for (let y = top; y < bottom; y++) {
    const row = cellOf(y - window.top, window.height);
    const down = row - Math.floor(row);
    for (let x = left; x < right; x++) {
      const column = cellOf(x - window.left, window.width);
      const across = column - Math.floor(column);
      const i = Math.floor(row) * MASK_SIDE + Math.floor(column);
      const above = logits[i] + across * (logits[i + 1] - logits[i]);
      const below = logits[i + MASK_SIDE] + across * (logits[i + MASK_SIDE + 1] - logits[i + MASK_SIDE]);
      if (above + down * (below - above) <= 0) continue;
      mask[y * width + x] = 1;
      pixels++;
    }
  }
  return pixels;
}
