import type { ClassNames } from "../labels/label-map.js";
import { type Box, boxOf, countPixels, type Point, type Runs } from "../labels/runs.js";
import type { LinePixel } from "../labels/shapes.js";
import type { Frame, Unit } from "../thermal/frame.js";
import { type Area, type Areas, centroidOf, type RegionName } from "./areas.js";
import type { MeasureOptions } from "./options.js";
import type { Statistics, Summary } from "./statistics.js";

/** A class, a part of one, or a drawn region, in one frame, as plain JSON data. Without pixels it has no statistics. */
export interface Region extends RegionName, Partial<Statistics> {
  /** The number that the part had before `nameParts` changed it. */
  readonly partInFrame?: number;
  /** The frame's capture time. */
  readonly time?: string;
  readonly unit: Unit | "fahrenheit";
  /** The pixels behind the statistics. With `leftOut` and `shaved` they make up the region's area. */
  readonly pixels: number;
  /** Pixels that have no temperature. */
  readonly leftOut: number;
  readonly shaved: number;
  /** True if a pixel lay beyond the camera's limits, so that the true extreme is further out. */
  readonly clipped?: true;
  /** With `pixelArea`. This, `centroid` and `box` are of the region before shaving. */
  readonly areaM2?: number;
  readonly centroid?: Point;
  readonly box?: Box;
  /** With `reference`: this mean minus the reference's mean. */
  readonly difference?: number;
  /** With `reference`: this maximum minus the reference's maximum. */
  readonly maxDifference?: number;
  /** With `split`, on both parts of a pair: which is which as the image shows them. */
  readonly side?: "left" | "right";
  readonly leftMinusRight?: number;
  /** Of a line: its pixels in order. */
  readonly profile?: ProfilePoint[];
}

export interface ProfilePoint extends LinePixel {
  /** `null` where the pixel has no temperature. */
  readonly value: number | null;
}

export interface Measurement {
  readonly regions: Region[];
  /** The pixels of each region, in the same order. */
  readonly runs: Runs[];
  /** Without the drawn regions. */
  readonly classes: ClassNames;
}

/** What was read from a frame for one area. */
export interface Reading extends Summary {
  readonly frame: Pick<Frame, "unit" | "time" | "limits">;
  /** The value at each pixel of the area's line. */
  readonly profile?: readonly number[];
}

/** Beside a pair, a part under this share of the smaller one is a speck and not a third member. */
const SPECK_SHARE = 0.1;

/** A result for each area, in their order. */
export function describeAreas(
  { areas, reference, classes }: Areas,
  read: (area: Area) => Reading,
  options: MeasureOptions,
): Measurement {
  const base = reference && describeArea(reference, read(reference), options);
  const regions = areas.map((area) => withDifferences(describeArea(area, read(area), options), base));
  for (let first = 0; first < regions.length; ) {
    const { count, drawn } = regions[first];
    const parts = regions.slice(first, first + (drawn ? 1 : count || 1));
    for (const part of comparePair(parts)) regions[first++] = part;
  }
  return { regions, runs: areas.map(({ runs }) => runs), classes };
}

function describeArea({ name, runs, core, line }: Area, reading: Reading, options: MeasureOptions): Region {
  const { frame, pixels, statistics, profile = [] } = reading;
  const fahrenheit = options.fahrenheit && frame.unit === "celsius";
  const inUnit = (value: number) =>
    Number.isFinite(value) ? (fahrenheit ? toFahrenheit(value) : value) : null;
  const [low = -Infinity, high = Infinity] = frame.limits ?? [];
  const area = countPixels(runs);
  // Not `{ ...name, …}`: V8 gives each object that starts with a spread and then grows a hidden class of its own.
  const { class: className, ...identity } = name;
  return {
    class: className,
    ...identity,
    ...(frame.time !== undefined && { time: frame.time }),
    unit: fahrenheit ? "fahrenheit" : frame.unit,
    pixels,
    leftOut: countPixels(core) - pixels,
    shaved: area - countPixels(core),
    ...(statistics && fahrenheit ? inFahrenheit(statistics) : statistics),
    ...(statistics && (statistics.min <= low || statistics.max >= high) && { clipped: true }),
    ...(options.pixelArea !== undefined && { areaM2: area * options.pixelArea }),
    ...(area > 0 && { centroid: centroidOf(runs), box: boxOf(runs) }),
    ...(line && { profile: line.map((pixel, i) => ({ ...pixel, value: inUnit(profile[i]) })) }),
  };
}

function withDifferences(region: Region, { mean, max }: Partial<Statistics> = {}): Region {
  if (mean === undefined || max === undefined || region.mean === undefined || region.max === undefined)
    return region;
  return { ...region, difference: region.mean - mean, maxDifference: region.max - max };
}

export function areaOf({ pixels, leftOut, shaved }: Region): number {
  return pixels + leftOut + shaved;
}

export function toFahrenheit(celsius: number): number {
  return 1.8 * celsius + 32;
}

function inFahrenheit(statistics: Statistics): Statistics {
  return {
    mean: toFahrenheit(statistics.mean),
    median: toFahrenheit(statistics.median),
    // A spread is a difference of temperatures, so the offset cancels.
    sd: 1.8 * statistics.sd,
    min: toFahrenheit(statistics.min),
    max: toFahrenheit(statistics.max),
    percentiles: statistics.percentiles.map(toFahrenheit),
    hottestMean: toFahrenheit(statistics.hottestMean),
    hottest: statistics.hottest,
  };
}

/** Marks the two parts of a class that lie side by side, if it has just such a pair. */
function comparePair(parts: Region[]): Region[] {
  if (parts.length < 2) return parts;
  const secondLargest = parts.map(areaOf).sort((a, b) => b - a)[1];
  const [left, right, third] = parts
    .filter((part) => areaOf(part) >= SPECK_SHARE * secondLargest)
    .sort((a, b) => (a.centroid?.x ?? 0) - (b.centroid?.x ?? 0));
  if (third || !left.centroid || !right.centroid) return parts;
  const sideBySide = right.centroid.x - left.centroid.x > Math.abs(right.centroid.y - left.centroid.y) / 2;
  const lopsided = secondLargest < SPECK_SHARE ** 2 * Math.max(areaOf(left), areaOf(right));
  if (!sideBySide || lopsided || left.mean === undefined || right.mean === undefined) return parts;
  const leftMinusRight = left.mean - right.mean;
  return parts.map((part) =>
    part === left || part === right
      ? { ...part, side: part === left ? "left" : "right", leftMinusRight }
      : part,
  );
}
