import { InputError } from "../../core/input-error.js";
import { completeClassNames } from "../../labels/class-names.js";
import { checkSameSize } from "../../labels/grid.js";
import type { ClassNames, LabelMap } from "../../labels/label-map.js";
import { toFahrenheit } from "../../regions/measure.js";
import { runsByClass } from "../../regions/runs.js";
import type { Frame } from "../../thermal/frame.js";
import { PALETTE_NAMES, type PaletteName, palettes } from "../../thermal/palettes.js";
import { doubtOf } from "../../thermal/unit-note.js";
import { type Canvas, createCanvas, encodeCanvas, FIRST_FREE, NO_VALUE, setColor } from "./canvas.js";
import { CLASS_COLORS, drawLegend, drawOutlines, layOutLegend, zoomRuns } from "./class-marks.js";
import { type ColorBar, colorBarWidth, drawColorBar } from "./color-bar.js";
import { displayRange, type Range, valueRange } from "./color-scale.js";

export interface PictureOptions {
  /** Default `iron`. */
  readonly palette?: PaletteName;
  /** The values at the palette's ends, in °C or the frame's relative unit. Default: from the frame. */
  readonly range?: Range;
  /** Label the colour bar in °F. Relative values stay as they are. Default false. */
  readonly fahrenheit?: boolean;
  /** Where the degrees come from. `assumed` and `estimated` are marked on the colour bar. */
  readonly basis?: string;
}

export interface FrameOptions extends PictureOptions {
  /** Only the pixels, at the grid's exact size. Default false. */
  readonly bare?: boolean;
}

export interface OverlayOptions extends PictureOptions {
  readonly classes?: ClassNames;
}

/** A smaller grid is enlarged by a whole factor, to be legible beside the colour bar. */
const SMALLEST_SIDE = 300;
const SHORTEST_BAR = 160;

/** A frame in false colour with its colour bar, as a PNG. */
export function renderFrame(frame: Frame, options: FrameOptions = {}): Uint8Array {
  const scale = colorScale(frame, options, 256 - FIRST_FREE);
  const zoom = options.bare ? 1 : zoomFor(frame);
  const bar = colorBar(frame, scale, zoom, options);
  const canvas = options.bare
    ? createCanvas(frame.width, frame.height)
    : createCanvas(frame.width * zoom + colorBarWidth(bar), bar.height);
  drawFrame(canvas, frame, scale, zoom);
  if (!options.bare) drawColorBar(canvas, bar, frame.width * zoom);
  return encodeCanvas(canvas);
}

/** A frame in false colour with the outlines of its mask, a colour bar and a legend, as a PNG. */
export function renderOverlay(frame: Frame, mask: LabelMap, options: OverlayOptions = {}): Uint8Array {
  checkSameSize(mask, frame);
  const zoom = zoomFor(frame);
  const size = { width: frame.width * zoom, height: frame.height * zoom };
  const runs = runsByClass(mask).map((area) => zoomRuns(area, zoom));
  const classes = completeClassNames(options.classes, runs.length);
  const scale = colorScale(frame, options, 256 - FIRST_FREE - CLASS_COLORS);
  const bar = colorBar(frame, scale, zoom, options);
  const width = size.width + colorBarWidth(bar);
  const legend = layOutLegend(classes, width);

  const canvas = createCanvas(width, bar.height + legend.height);
  drawFrame(canvas, frame, scale, zoom);
  drawOutlines(canvas, runs, classes, size);
  drawColorBar(canvas, bar, size.width);
  drawLegend(canvas, legend, bar.height);
  return encodeCanvas(canvas);
}

interface ColorScale extends Pick<ColorBar, "range" | "levels" | "exceeded"> {
  readonly colors: Uint8Array;
}

function colorScale(frame: Frame, { palette = "iron", range }: PictureOptions, levels: number): ColorScale {
  if (!PALETTE_NAMES.includes(palette)) {
    const remedy = `Choose from: ${PALETTE_NAMES.join(", ")}.`;
    throw new InputError("bad-option", { problem: `there is no palette "${palette}"`, remedy });
  }
  const whole = valueRange(frame);
  const [low, high] = range ?? displayRange(frame, whole);
  if (!(low < high && Number.isFinite(high - low))) {
    const remedy = "Give two numbers, the lower one first.";
    throw new InputError("bad-option", { problem: `colours cannot run from ${low} to ${high}`, remedy });
  }
  return {
    colors: palettes[palette],
    range: [low, high],
    levels,
    exceeded: [whole[0] < low, whole[1] > high],
  };
}

function zoomFor({ width, height }: Frame): number {
  return Math.ceil(SMALLEST_SIDE / Math.max(width, height));
}

function colorBar(frame: Frame, scale: ColorScale, zoom: number, options: PictureOptions): ColorBar {
  const bar = { ...scale, height: Math.max(frame.height * zoom, SHORTEST_BAR) };
  if (frame.unit !== "celsius") return { ...bar, unit: "relative" };
  const doubt = doubtOf(options.basis) ? ` ${options.basis}` : "";
  if (!options.fahrenheit) return { ...bar, unit: `°C${doubt}` };
  return { ...bar, unit: `°F${doubt}`, range: [toFahrenheit(bar.range[0]), toFahrenheit(bar.range[1])] };
}

function drawFrame(canvas: Canvas, frame: Frame, scale: ColorScale, zoom: number): void {
  const { colors, levels } = scale;
  for (let level = 0; level < levels; level++) {
    const color = 3 * Math.round((255 * level) / (levels - 1));
    setColor(canvas, FIRST_FREE + level, colors.subarray(color, color + 3));
  }
  const { indexes } = canvas;
  const row = new Uint8Array(frame.width);
  for (let y = 0; y < frame.height; y++) {
    toLevels(frame.values.subarray(y * frame.width, (y + 1) * frame.width), scale, row);
    const zoomed = zoom === 1 ? row : stretch(row, zoom);
    for (let copy = 0; copy < zoom; copy++) indexes.set(zoomed, (y * zoom + copy) * canvas.width);
  }
}

function toLevels(values: Float32Array, { range, levels }: ColorScale, indexes: Uint8Array): void {
  const low = range[0];
  const perUnit = levels / (range[1] - low);
  for (let x = 0; x < values.length; x++) {
    const level = (values[x] - low) * perUnit;
    if (level >= 0) indexes[x] = FIRST_FREE + (level < levels ? level | 0 : levels - 1);
    else indexes[x] = level < 0 ? FIRST_FREE : NO_VALUE;
  }
}

function stretch(row: Uint8Array, zoom: number): Uint8Array {
  const stretched = new Uint8Array(row.length * zoom);
  for (let x = 0; x < stretched.length; x++) stretched[x] = row[(x / zoom) | 0];
  return stretched;
}
