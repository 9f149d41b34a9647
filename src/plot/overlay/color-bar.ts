import { ticks } from "d3-array";
import { type Canvas, FIRST_FREE, fillRectangle, INK } from "./canvas.js";
import type { Range } from "./color-scale.js";
import { drawText, LINE_HEIGHT, textWidth } from "./text.js";

export interface ColorBar {
  /** In the unit that is shown. */
  readonly range: Range;
  readonly unit: string;
  /** How many palette indexes, from `FIRST_FREE`, the bar runs through. */
  readonly levels: number;
  readonly height: number;
  /** Whether the frame has values below and above the range. Such an end is pointed. */
  readonly exceeded: readonly [below: boolean, above: boolean];
}

const [MARGIN, BAR_WIDTH, TICK_LENGTH, POINT] = [10, 15, 4, 8];
const BAR_TOP = MARGIN + LINE_HEIGHT + POINT + 2;
const PIXELS_A_TICK = 55;

/** One width for all frames in degrees, so that a series of overlays can be played as a film. */
export function colorBarWidth(bar: ColorBar): number {
  const widest = Math.max(textWidth("−00.0 "), ...ticksOf(bar).map(({ label }) => textWidth(label)));
  return 2 * MARGIN + Math.max(textWidth(bar.unit), BAR_WIDTH + 2 * TICK_LENGTH + widest);
}

export function drawColorBar(canvas: Canvas, bar: ColorBar, left: number): void {
  const [x, length] = [left + MARGIN, barLength(bar)];
  drawText(canvas, bar.unit, x, MARGIN - 2);
  for (let row = -POINT; row < length + POINT; row++) {
    const beyond = Math.max(-row, row + 1 - length, 0);
    if (beyond > 0 && !bar.exceeded[row < 0 ? 1 : 0]) continue;
    const level = Math.max(0, Math.min(bar.levels - 1, Math.floor((1 - (row + 0.5) / length) * bar.levels)));
    const inset = Math.max(0, beyond - 1);
    fillRectangle(canvas, x + inset, BAR_TOP + row, BAR_WIDTH - 2 * inset, 1, FIRST_FREE + level);
  }
  fillRectangle(canvas, x + BAR_WIDTH, BAR_TOP, 1, length, INK >> 2);
  for (const { share, label } of ticksOf(bar)) {
    const y = BAR_TOP + Math.min(length - 1, Math.floor((1 - share) * length));
    fillRectangle(canvas, x + BAR_WIDTH, y, TICK_LENGTH, 1, INK);
    drawText(canvas, label, x + BAR_WIDTH + 2 * TICK_LENGTH, y + 1 - LINE_HEIGHT / 2);
  }
}

function barLength({ height }: ColorBar): number {
  return height - BAR_TOP - POINT - MARGIN / 2;
}

function ticksOf(bar: ColorBar): { share: number; label: string }[] {
  const [low, high] = bar.range;
  const values = ticks(low, high, Math.max(4, Math.min(10, barLength(bar) / PIXELS_A_TICK)));
  const decimals = Math.max(...values.map((value) => /^[^.]*\.(\d+)$/.exec(String(value))?.[1].length ?? 0));
  return values.map((value) => ({
    share: (value - low) / (high - low),
    label: (String(value).includes("e") ? String(value) : value.toFixed(decimals)).replace("-", "−"),
  }));
}
