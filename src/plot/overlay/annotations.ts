// What is written on the picture itself: names, part numbers and the hottest pixel.
import type { Box, Point } from "../../regions/index.js";
import { type Canvas, fillRectangle, INK, PAPER } from "./canvas.js";
import { canWrite, drawText, LINE_HEIGHT, shortenToFit, textWidth } from "./text.js";

/** Text for a place in the picture. Its box is centred on `x` and `y`, as far as the picture's edges allow. */
export interface Tag extends Point {
  readonly text: string;
}

const PADDING = 2;
const WIDEST_TAG = 140;
/** The cross's arms begin and end this far from its pixel, which stays in view. */
const ARM = { from: 3, to: 9 };

/** Writes each tag on a dark ground, within `area`. One that would cover an earlier one is left out. */
export function drawTags(canvas: Canvas, tags: readonly Tag[], area: Pick<Box, "width" | "height">): void {
  const isTaken = new Uint8Array(area.width * area.height);
  for (const tag of tags.filter(({ text }) => canWrite(text))) {
    const text = shortenToFit(tag.text, WIDEST_TAG);
    const width = textWidth(text) + 2 * PADDING;
    const left = Math.max(0, Math.min(Math.round(tag.x - width / 2), area.width - width));
    const top = Math.max(0, Math.min(Math.round(tag.y - LINE_HEIGHT / 2), area.height - LINE_HEIGHT));
    if (width > area.width || LINE_HEIGHT > area.height) continue;
    const rows = Array.from({ length: LINE_HEIGHT }, (_, row) => {
      const start = (top + row) * area.width + left;
      return isTaken.subarray(start, start + width);
    });
    if (rows.some((row) => row.includes(1))) continue;
    for (const row of rows) row.fill(1);
    fillRectangle(canvas, left, top, width, LINE_HEIGHT, PAPER);
    drawText(canvas, text, left + PADDING, top);
  }
}

/** A cross with a dark rim, to show on any palette. */
export function drawCross(canvas: Canvas, { x, y }: Point, area: Pick<Box, "width" | "height">): void {
  const put = (across: number, down: number, index: number) => {
    const [column, row] = [Math.round(x) + across, Math.round(y) + down];
    if (column >= 0 && column < area.width && row >= 0 && row < area.height) {
      canvas.indexes[row * canvas.width + column] = index;
    }
  };
  for (let along = -ARM.to; along <= ARM.to; along++) {
    if (Math.abs(along) < ARM.from) continue;
    for (const aside of [-1, 0, 1]) {
      put(along, aside, aside === 0 ? INK : PAPER);
      put(aside, along, aside === 0 ? INK : PAPER);
    }
  }
}
