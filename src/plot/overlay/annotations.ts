// The writing on an overlay: names, part numbers, the hottest pixel and the legend.
import { BACKGROUND, type ClassNames } from "../../labels/index.js";
import type { Box, Point } from "../../regions/index.js";
import { type Canvas, CLASS_COLORS, fillRectangle, INK, inkOf, PAPER } from "./canvas.js";
import { canWrite, drawText, LINE_HEIGHT, shortenToFit, textWidth } from "./text.js";

/** Text for a place in the picture. Its box is centred on `x` and `y`, as far as the picture's edges allow. */
export interface Tag extends Point {
  readonly text: string;
}

const PADDING = 2;
const WIDEST_TAG = 140;
/** The cross's arms begin and end this far from its pixel, which stays in view. */
const ARM = { from: 3, to: 9 };

export interface PlacedTag extends Box {
  readonly text: string;
}

/** Finds each tag a place within `area`. One that would cover an earlier one goes up to two lines lower, or is left out. */
export function placeTags(tags: readonly Tag[], area: Pick<Box, "width" | "height">): PlacedTag[] {
  const placed: PlacedTag[] = [];
  const height = LINE_HEIGHT;
  const within = (start: number, room: number) => Math.max(0, Math.min(Math.round(start), room));
  for (const tag of tags.filter(({ text }) => canWrite(text))) {
    const text = shortenToFit(tag.text, WIDEST_TAG);
    const width = textWidth(text) + 2 * PADDING;
    if (width > area.width || height > area.height) continue;
    const x = within(tag.x - width / 2, area.width - width);
    const isFree = (y: number) =>
      placed.every(
        (other) => Math.abs(other.y - y) >= height || other.x >= x + width || x >= other.x + other.width,
      );
    const y = [-0.5, 0.5, 1.5]
      .map((lines) => within(tag.y + lines * height, area.height - height))
      .find(isFree);
    if (y !== undefined) placed.push({ text, x, y, width, height });
  }
  return placed;
}

/** Writes each on a dark ground. */
export function drawTags(canvas: Canvas, tags: readonly PlacedTag[]): void {
  for (const { text, x, y, width, height } of tags) {
    fillRectangle(canvas, x, y, width, height, PAPER);
    drawText(canvas, text, x + PADDING, y);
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

const MARGIN = 10;
const SWATCH = 10;
const GAP = 6;
const ROW_HEIGHT = LINE_HEIGHT + 2;

export interface LegendLayout {
  readonly entries: readonly { classIndex: number; label: string; x: number; y: number }[];
  readonly height: number;
}

export function layOutLegend(classes: ClassNames, width: number): LegendLayout {
  let [x, y] = [MARGIN, GAP];
  const entries = classes.slice(0, CLASS_COLORS + 1).flatMap((name, classIndex) => {
    if (classIndex === 0 && name === BACKGROUND) return [];
    const label = shortenToFit(canWrite(name) ? name : `class ${classIndex}`, width - 2 * (MARGIN + SWATCH));
    const length = SWATCH + GAP + textWidth(label);
    if (x > MARGIN && x + length > width - MARGIN) [x, y] = [MARGIN, y + ROW_HEIGHT];
    const entry = { classIndex, label, x, y };
    x += length + 2 * MARGIN;
    return [entry];
  });
  return { entries, height: y + LINE_HEIGHT + GAP };
}

export function drawLegend(canvas: Canvas, { entries }: LegendLayout, top: number): void {
  for (const { classIndex, label, x, y } of entries) {
    fillRectangle(canvas, x, top + y + 2, SWATCH, SWATCH, inkOf(canvas, classIndex));
    drawText(canvas, label, x + SWATCH + GAP, top + y);
  }
}
