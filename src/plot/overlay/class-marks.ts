import { classRgb } from "../../labels/class-colors.js";
import type { Size } from "../../labels/grid.js";
import { BACKGROUND, type ClassNames } from "../../labels/label-map.js";
import { complement, intersect, paintRuns, type Runs, shaveRuns } from "../../regions/runs.js";
import { type Canvas, fillRectangle, INK, PAPER, setColor } from "./canvas.js";
import { canWrite, drawText, LINE_HEIGHT, shortenToFit, textWidth } from "./text.js";

/** The palette has room for this many class colours. Further classes are outlined in ink. */
export const CLASS_COLORS = 47;

const [MARGIN, SWATCH, GAP] = [10, 10, 6];
const ROW_HEIGHT = LINE_HEIGHT + 2;

export interface LegendLayout {
  readonly entries: readonly { classIndex: number; label: string; x: number; y: number }[];
  readonly height: number;
}

/** Class 0 is black in a mask, which would not show. */
function inkOf(canvas: Canvas, classIndex: number): number {
  if (classIndex === 0 || classIndex > CLASS_COLORS) return INK;
  setColor(canvas, 256 - classIndex, classRgb(classIndex));
  return 256 - classIndex;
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

/**
 * Against the background an outline is drawn outside the region, so that it hides no target however small, and
 * has a dark rim to show on any palette. Between two classes, each has its line on its own side.
 */
export function drawOutlines(canvas: Canvas, runs: readonly Runs[], classes: ClassNames, size: Size): void {
  const first = classes[0] === BACKGROUND ? 1 : 0;
  const background = first === 1 ? (runs[0] ?? []) : [];
  const foreground = complement(background, size);
  const near = (area: Runs, pixels: number) =>
    complement(shaveRuns(complement(area, size), pixels, size), size);
  paintRuns(canvas, intersect(background, near(foreground, 3)), PAPER);
  for (let classIndex = first; classIndex < runs.length; classIndex++) {
    const [own, ink] = [runs[classIndex], inkOf(canvas, classIndex)];
    const others = intersect(foreground, complement(own, size));
    paintRuns(canvas, intersect(background, near(own, 2)), ink);
    if (others.length > 0) paintRuns(canvas, intersect(own, near(others, 1)), ink);
  }
}

/** The same pixels in a picture that is `zoom` times as wide and as high. */
export function zoomRuns(runs: Runs, zoom: number): Runs {
  if (zoom === 1) return runs;
  const copies = runs.flatMap(({ y, start, end }) =>
    Array.from({ length: zoom }, (_, row) => ({ y: y * zoom + row, start: start * zoom, end: end * zoom })),
  );
  return copies.sort((a, b) => a.y - b.y);
}
