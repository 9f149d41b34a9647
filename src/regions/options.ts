import { InputError } from "../core/input-error.js";
import { quote, quoteList } from "../core/wording.js";
import type { ClassNames } from "../labels/label-map.js";
import type { Roi } from "../labels/shapes.js";
import type { Frame } from "../thermal/frame.js";
import type { WantedStatistics } from "./statistics.js";
import type { Threshold } from "./threshold.js";

export interface MeasureOptions extends Threshold {
  /** Default: `background`, `class 1`, `class 2`… up to the mask's highest class. */
  readonly classes?: ClassNames;
  /** Drawn regions, in pixels. Each is measured whole, however they overlap. */
  readonly rois?: readonly Roi[];
  /** Leave out this many pixels along each edge, where region and surroundings mix. Default 0. */
  readonly shave?: number;
  /** Each from 0 to 100. Default 5, 25, 75 and 95. */
  readonly percentiles?: readonly number[];
  /** The share of a region's pixels that `hottestMean` averages. Default 10. */
  readonly hottestPercent?: number;
  /** A drawn region by name, or a class by name or index, to which each region is compared. */
  readonly reference?: string | number;
  /** Report degrees as °F. Relative values stay as they are. Default false. */
  readonly fahrenheit?: boolean;
  /** A result for each object or connected part of a class, instead of one for the class. Default false. */
  readonly split?: boolean;
  /** As `split`, but the parts keep the numbers that the mask's objects have. Default false. */
  readonly instances?: boolean;
  /** Leave out objects and connected parts that have fewer pixels than this. Default 0. */
  readonly minPixels?: number;
  /** The ground that a pixel covers, in m², which gives each region an `areaM2`. */
  readonly pixelArea?: number;
  /** By class index, a frame to measure that class on instead: the same image, read at its own emissivity. */
  readonly classFrames?: Readonly<Record<number, Frame | undefined>>;
  /** The same for drawn regions, by name. */
  readonly roiFrames?: ReadonlyMap<string, Frame>;
}

export function wantedStatistics(options: MeasureOptions): WantedStatistics {
  return {
    percentiles: options.percentiles ?? [5, 25, 75, 95],
    hottestPercent: options.hottestPercent ?? 10,
  };
}

/** Throws what `measureRegions` would, so that a batch can refuse bad options before it reads a frame. */
export function checkMeasureOptions(options: MeasureOptions): void {
  const { shave = 0, minPixels = 0, above, below, pixelArea = 1, classes, reference, rois } = options;
  const { percentiles, hottestPercent } = wantedStatistics(options);
  for (const [name, pixels] of Object.entries({ shave, minPixels })) {
    if (!Number.isInteger(pixels) || pixels < 0)
      refuse(`\`${name}\` cannot be ${pixels} pixels`, "Give a whole number, 0 or more.");
  }
  for (const percent of percentiles) {
    if (!(percent >= 0 && percent <= 100)) refuse(`there is no percentile ${percent}`, "Give 0 to 100.");
  }
  if (new Set(percentiles).size < percentiles.length) refuse("a percentile is repeated", "Give each once.");
  if (!(hottestPercent > 0 && hottestPercent <= 100)) {
    refuse(`cannot average the hottest ${hottestPercent}%`, "Give a share above 0 and up to 100.");
  }
  for (const [name, value = 0] of Object.entries({ above, below })) {
    if (!Number.isFinite(value)) refuse(`\`${name}\` cannot be ${value}`, "Give a temperature in °C.");
  }
  if ((above ?? -Infinity) >= (below ?? Infinity)) {
    refuse(`no pixel is both above ${above} and below ${below}`, "Give `above` a lower value than `below`.");
  }
  if (!(pixelArea > 0)) refuse(`a pixel cannot cover ${pixelArea} m²`, "Give `pixelArea` a value above 0.");
  // With drawn regions, the reference may be one that only some frames have.
  if (classes && reference !== undefined && !rois) findClass(classes, reference);
}

/** The index of the class with this name or, failing that, this number. `drawn` names further choices in the error. */
export function findClass(
  classes: ClassNames,
  wanted: string | number,
  drawn: readonly string[] = [],
): number {
  const named = typeof wanted === "string" ? classes.indexOf(wanted) : -1;
  if (named >= 0) return named;
  if (/^\d+$/.test(String(wanted)) && Number(wanted) < classes.length) return Number(wanted);
  const choices = [...classes, ...drawn];
  throw new InputError("unknown-class", {
    problem: `there is no ${classes.length > 0 && drawn.length === 0 ? "class" : "region"} ${quote(wanted)}`,
    remedy:
      choices.length > 0
        ? `Choose from: ${quoteList(choices, 30)}.`
        : "Draw it, and give its file as `rois`.",
  });
}

export function refuse(problem: string, remedy: string): never {
  throw new InputError("bad-option", { problem, remedy });
}
