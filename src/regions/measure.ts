import { completeClassNames } from "../labels/class-names.js";
import { checkSameSize } from "../labels/grid.js";
import { BACKGROUND, type LabelMap } from "../labels/label-map.js";
import type { Frame, Unit } from "../thermal/frame.js";
import { connectedParts } from "./components.js";
import {
  checkMeasureOptions,
  DEFAULT_HOTTEST_PERCENT,
  DEFAULT_PERCENTILES,
  findClass,
  type MeasureOptions,
} from "./options.js";
import { countPixels, type Runs, runsByClass, shaveRuns } from "./runs.js";
import { type Box, describeShape, type Point } from "./shape.js";
import { describeValues, type Statistics } from "./statistics.js";

/** One class, or one part of it, in one frame, as plain JSON data. Without pixels it has no statistics. */
export interface Region extends Partial<Statistics> {
  readonly class: string;
  readonly classIndex: number;
  /** With `split`: from 1, left to right. `nameParts` makes the numbers hold through a series. */
  readonly part?: number;
  /** The frame's capture time. */
  readonly time?: string;
  readonly unit: Unit | "fahrenheit";
  /** The pixels behind the statistics. With `leftOut` and `shaved` they make up the area in the mask. */
  readonly pixels: number;
  /** Pixels that have no temperature. */
  readonly leftOut: number;
  readonly shaved: number;
  /** Of the area in the mask, before shaving. */
  readonly centroid?: Point;
  readonly box?: Box;
  /** With `reference`: this mean minus that of the reference class. */
  readonly difference?: number;
  /** With `split`, on both parts of a pair: which is which as the image shows them. */
  readonly side?: "left" | "right";
  readonly leftMinusRight?: number;
}

/** Beside a pair, a part under this share of the smaller one is a speck and not a third member. */
const SPECK_SHARE = 0.1;

/** Measures every class but the background, also one that is absent, in the order of their indexes. */
export function measureRegions(frame: Frame, mask: LabelMap, options: MeasureOptions = {}): Region[] {
  checkMeasureOptions(options);
  checkSameSize(mask, frame);
  for (const other of Object.values(options.classFrames ?? {})) if (other) checkSameSize(mask, other);
  const runs = runsByClass(mask);
  const classes = completeClassNames(options.classes, runs.length);
  const measure = (classIndex: number, area = runs[classIndex] ?? []): Region => ({
    class: classes[classIndex],
    classIndex,
    ...measureArea(options.classFrames?.[classIndex] ?? frame, area, options),
  });

  const regions = classes.flatMap((name, index) => {
    if (index === 0 && name === BACKGROUND) return [];
    const parts = options.split ? connectedParts(runs[index] ?? []) : [];
    if (parts.length === 0) return [measure(index)];
    return comparePair(numberFromLeft(parts.map((part) => measure(index, part))));
  });
  if (options.reference === undefined) return regions;
  const { mean } = measure(findClass(classes, options.reference));
  return regions.map((region) =>
    mean === undefined || region.mean === undefined ? region : { ...region, difference: region.mean - mean },
  );
}

export function areaOf({ pixels, leftOut, shaved }: Region): number {
  return pixels + leftOut + shaved;
}

function measureArea(
  frame: Frame,
  area: Runs,
  options: MeasureOptions,
): Omit<Region, "class" | "classIndex"> {
  const { shave = 0, percentiles = DEFAULT_PERCENTILES, hottestPercent = DEFAULT_HOTTEST_PERCENT } = options;
  const core = shaveRuns(area, shave, frame);
  const { pixels, statistics } = describeValues(frame, core, percentiles, hottestPercent);
  const fahrenheit = options.fahrenheit && frame.unit === "celsius";
  return {
    ...(frame.time !== undefined && { time: frame.time }),
    unit: fahrenheit ? "fahrenheit" : frame.unit,
    pixels,
    leftOut: countPixels(core) - pixels,
    shaved: countPixels(area) - countPixels(core),
    ...(statistics && fahrenheit ? inFahrenheit(statistics) : statistics),
    ...describeShape(area),
  };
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

function numberFromLeft(parts: readonly Region[]): Region[] {
  return parts
    .toSorted((a, b) => (a.centroid?.x ?? 0) - (b.centroid?.x ?? 0))
    .map((region, order) => ({ ...region, part: order + 1 }));
}

/** `parts` are in order from the left. */
function comparePair(parts: Region[]): Region[] {
  if (parts.length < 2) return parts;
  const secondLargest = parts.map(areaOf).sort((a, b) => b - a)[1];
  const [left, right, third] = parts.filter((part) => areaOf(part) >= SPECK_SHARE * secondLargest);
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
