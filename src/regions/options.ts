import { InputError } from "../core/input-error.js";
import type { ClassNames } from "../labels/label-map.js";
import type { Frame } from "../thermal/frame.js";

export interface MeasureOptions {
  /** Default: `background`, `class 1`, `class 2`… up to the mask's highest class. */
  readonly classes?: ClassNames;
  /** Leave out this many pixels along each edge, where region and surroundings mix. Default 0. */
  readonly shave?: number;
  /** Each from 0 to 100. Default 5, 25, 75 and 95. */
  readonly percentiles?: readonly number[];
  /** The share of a region's pixels that `hottestMean` averages. Default 10. */
  readonly hottestPercent?: number;
  /** A class, by name or index, whose mean is subtracted from each region's to give `difference`. */
  readonly reference?: string | number;
  /** Report degrees as °F. Relative values stay as they are. Default false. */
  readonly fahrenheit?: boolean;
  /** A result for each connected part of a class, instead of one for the class. Default false. */
  readonly split?: boolean;
  /** By class index, a frame to measure that class on instead: the same image, read at its own emissivity. */
  readonly classFrames?: Readonly<Record<number, Frame | undefined>>;
}

export const DEFAULT_PERCENTILES: readonly number[] = [5, 25, 75, 95];
export const DEFAULT_HOTTEST_PERCENT = 10;

/** Throws what `measureRegions` would, so that a batch can refuse bad options before it reads a frame. */
export function checkMeasureOptions(options: MeasureOptions): void {
  const {
    shave = 0,
    percentiles = [],
    hottestPercent = DEFAULT_HOTTEST_PERCENT,
    classes,
    reference,
  } = options;
  if (!Number.isInteger(shave) || shave < 0) {
    refuse(`cannot shave ${shave} pixels`, "Give a whole number, 0 or more.");
  }
  for (const percent of percentiles) {
    if (!(percent >= 0 && percent <= 100)) refuse(`there is no percentile ${percent}`, "Give 0 to 100.");
  }
  if (new Set(percentiles).size < percentiles.length) refuse("a percentile is repeated", "Give each once.");
  if (!(hottestPercent > 0 && hottestPercent <= 100)) {
    refuse(`cannot average the hottest ${hottestPercent}%`, "Give a share above 0 and up to 100.");
  }
  if (classes && reference !== undefined) findClass(classes, reference);
}

/** The index of the class with this name or, failing that, this number. */
export function findClass(classes: ClassNames, wanted: string | number): number {
  const named = typeof wanted === "string" ? classes.indexOf(wanted) : -1;
  if (named >= 0) return named;
  if (/^\d+$/.test(String(wanted)) && Number(wanted) < classes.length) return Number(wanted);
  throw new InputError("unknown-class", {
    problem: `there is no class ${JSON.stringify(wanted)}`,
    remedy: `Choose from: ${classes.map((name) => JSON.stringify(name)).join(", ")}.`,
  });
}

function refuse(problem: string, remedy: string): never {
  throw new InputError("bad-option", { problem, remedy });
}
