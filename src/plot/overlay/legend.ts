import { BACKGROUND, type ClassNames } from "../../labels/index.js";
import { type Canvas, CLASS_COLORS, fillRectangle, inkOf } from "./canvas.js";
import { canWrite, drawText, LINE_HEIGHT, shortenToFit, textWidth } from "./text.js";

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
