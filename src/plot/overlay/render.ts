import { InputError } from "../../core/input-error.js";
import { decodePng } from "../../io/codecs/index.js";
import {
  boxOf,
  type ClassNames,
  checkSameSize,
  completeClassNames,
  type LabelMap,
  type Roi,
  type Size,
  shapeRuns,
} from "../../labels/index.js";
import { type Point, type Region, toFahrenheit } from "../../regions/index.js";
import { type Frame, PALETTE_NAMES, type PaletteName, palettes } from "../../thermal/index.js";
import { formatTemperature } from "../format-regions.js";
import { drawCross, drawLegend, drawTags, layOutLegend, placeTags, type Tag } from "./annotations.js";
import {
  type Canvas,
  CLASS_COLORS,
  createCanvas,
  encodeCanvas,
  FIRST_FREE,
  INK,
  inkOf,
  NO_VALUE,
  setColor,
} from "./canvas.js";
import { type ColorBar, colorBarWidth, drawColorBar } from "./color-bar.js";
import { displayRange, type Range, valueRange } from "./color-scale.js";
import { countClasses, drawMaskOutlines, drawShapeOutline, zoomRuns } from "./outlines.js";
import { LINE_HEIGHT } from "./text.js";

export interface PictureOptions {
  /** Default `iron`. */
  readonly palette?: PaletteName;
  /** The values at the palette's ends, in °C or the frame's relative unit. Default: from the frame. */
  readonly range?: Range;
  /** Label the colour bar in °F. Relative values stay as they are. Default false. */
  readonly fahrenheit?: boolean;
  /** Where the degrees come from. `estimated` is marked on the colour bar. */
  readonly basis?: string;
}

export interface FrameOptions extends PictureOptions {
  /** Only the pixels, at the grid's exact size. Default false. */
  readonly bare?: boolean;
}

export interface OverlayOptions extends PictureOptions {
  readonly classes?: ClassNames;
  /** Drawn regions, to outline and name. */
  readonly rois?: readonly Roi[];
  /** What was measured. The hottest pixel of these is marked with its value. */
  readonly regions?: readonly Region[];
}

/** A smaller grid is enlarged by a whole factor, to be legible beside the colour bar. */
const SMALLEST_SIDE = 300;
const SHORTEST_BAR = 160;
/** The names of more drawn regions would hide the picture. */
const MOST_NAMES = 60;
const LEAST_SHARE_OF_NAMES = 0.8;
/** More do not fit on a picture. */
const MOST_NUMBERS = 2000;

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

/** A frame in false colour with the outlines of its mask and drawn regions, a colour bar and a legend, as a PNG. */
export function renderOverlay(
  frame: Frame,
  mask: LabelMap | undefined,
  options: OverlayOptions = {},
): Uint8Array {
  const { rois = [], regions = [] } = options;
  if (mask) checkSameSize(mask, frame);
  const zoom = zoomFor(frame);
  const size = { width: frame.width * zoom, height: frame.height * zoom };
  const classes = mask ? completeClassNames(options.classes, countClasses(mask)) : [];
  const scale = colorScale(frame, options, 256 - FIRST_FREE - CLASS_COLORS);
  const bar = colorBar(frame, scale, zoom, options);
  const width = size.width + colorBarWidth(bar);
  const legend = layOutLegend(classes, width);

  const canvas = createCanvas(width, bar.height + legend.height);
  drawFrame(canvas, frame, scale, zoom);
  if (mask) drawMaskOutlines(canvas, mask, zoom, classes);
  const classIndexes = new Map(regions.map((region) => [region.class, region.classIndex]));
  const names = rois.flatMap((roi): Tag[] => {
    const area = zoomRuns(shapeRuns(roi, frame), zoom);
    if (area.length === 0) return [];
    const classIndex = classIndexes.get(roi.name);
    drawShapeOutline(canvas, area, classIndex === undefined ? INK : inkOf(canvas, classIndex), size);
    const box = boxOf(area);
    return [{ text: roi.name, x: box.x + box.width / 2, y: box.y - LINE_HEIGHT / 2 - 2 }];
  });
  const hottest = markHottest(canvas, regions, zoom, size);
  const tags = placeTags([...hottest, ...(rois.length <= MOST_NAMES ? names : [])], size);
  // Where names crowd each other out, those that are left would seem to be their neighbours'.
  const isCrowded = tags.length - hottest.length < LEAST_SHARE_OF_NAMES * names.length;
  drawTags(canvas, isCrowded ? placeTags(hottest, size) : tags);
  drawColorBar(canvas, bar, size.width);
  drawLegend(canvas, legend, bar.height);
  return encodeCanvas(canvas);
}

/** The same overlay with each part's number. It is a step of its own because a series settles its numbers last. */
export function numberOverlay(overlay: Uint8Array, frame: Size, regions: readonly Region[]): Uint8Array {
  const { width, height, samples, palette = new Uint8Array() } = decodePng(overlay);
  const canvas = { width, height, indexes: Uint8Array.from(samples), palette };
  const zoom = zoomFor(frame);
  const tags = regions.slice(0, MOST_NUMBERS).flatMap(({ part, centroid, box }): Tag[] => {
    if (part === undefined || !centroid || !box) return [];
    const middle = zoomed(centroid, zoom);
    // A number would hide a small part, so it stands above that.
    const isSmall = Math.min(box.width, box.height) * zoom < 2 * LINE_HEIGHT;
    return [{ text: String(part), x: middle.x, y: isSmall ? box.y * zoom - LINE_HEIGHT / 2 - 2 : middle.y }];
  });
  const size = { width: frame.width * zoom, height: frame.height * zoom };
  // The hottest value is placed again, so that no number covers one of its digits.
  drawTags(canvas, placeTags([...markHottest(canvas, regions, zoom, size), ...tags], size));
  return encodeCanvas(canvas);
}

/** Draws the cross on the hottest pixel of all regions, and returns the tag with its value. */
function markHottest(canvas: Canvas, regions: readonly Region[], zoom: number, size: Size): Tag[] {
  const [region] = regions.toSorted((a, b) => (b.max ?? -Number.MAX_VALUE) - (a.max ?? -Number.MAX_VALUE));
  if (!region?.hottest || region.max === undefined) return [];
  const { x, y } = zoomed(region.hottest, zoom);
  drawCross(canvas, { x, y }, size);
  const offset = y + 2 * LINE_HEIGHT < size.height ? 1.25 * LINE_HEIGHT : -1.25 * LINE_HEIGHT;
  return [
    {
      text: `${region.clipped ? "clipped, " : ""}${formatTemperature(region.max, region.unit)}`,
      x,
      y: y + offset,
    },
  ];
}

function zoomed({ x, y }: Point, zoom: number): Point {
  return { x: (x + 0.5) * zoom - 0.5, y: (y + 0.5) * zoom - 0.5 };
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

function zoomFor({ width, height }: Size): number {
  return Math.ceil(SMALLEST_SIDE / Math.max(width, height));
}

function colorBar(frame: Frame, scale: ColorScale, zoom: number, options: PictureOptions): ColorBar {
  const bar = { ...scale, height: Math.max(frame.height * zoom, SHORTEST_BAR) };
  if (frame.unit !== "celsius") return { ...bar, unit: "relative" };
  const doubt = options.basis === "estimated" ? " estimated" : "";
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
    const stretched = zoom === 1 ? row : stretch(row, zoom);
    for (let copy = 0; copy < zoom; copy++) indexes.set(stretched, (y * zoom + copy) * canvas.width);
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
