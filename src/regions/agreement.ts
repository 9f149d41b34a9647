import { sum } from "../core/sum.js";
import { BACKGROUND, type ClassNames, completeClassNames, type LabelMap } from "../labels/label-map.js";
import {
  countPixels,
  type RunMask,
  type Runs,
  runMaskOf,
  runsByClass,
  whereLabelled,
} from "../labels/runs.js";
import type { Frame, Unit } from "../thermal/frame.js";
import { partsOf } from "./areas.js";
import { measureRegions } from "./measure.js";
import type { Region } from "./region.js";

/** One class in one image. */
export interface ObjectCounts {
  readonly classIndex: number;
  readonly predicted: number;
  readonly labelled: number;
  /** Pairs of a predicted and a labelled object whose IoU is at least a half. */
  readonly matched: number;
}

/** `null` where the divisor is 0. */
export interface ObjectScore extends Omit<ObjectCounts, "classIndex"> {
  /** 2·matched / (predicted + labelled) */
  readonly f1: number | null;
  /** matched / predicted */
  readonly precision: number | null;
  /** matched / labelled */
  readonly recall: number | null;
}

/**
 * Pairs a mask's objects with those of its labels, in every class but the background. Where either tells none
 * apart, its connected parts stand in.
 */
export function matchObjects(
  found: LabelMap | RunMask,
  drawn: LabelMap | RunMask,
  options: { readonly classes?: ClassNames } = {},
): ObjectCounts[] {
  const [mask, labels] = [runMaskOf(found), runMaskOf(drawn)];
  const known = whereLabelled(labels);
  const classes = completeClassNames(options.classes, Math.max(mask.classes.length, labels.classes.length));
  return classes.flatMap((name, classIndex) => {
    if (classIndex === 0 && name === BACKGROUND) return [];
    const predicted = partsOf(mask, classIndex)
      .map(({ runs }) => known(runs))
      .filter((runs) => runs.length > 0);
    const labelled = partsOf(labels, classIndex).map(({ runs }) => runs);
    return {
      classIndex,
      predicted: predicted.length,
      labelled: labelled.length,
      matched: countMatches(predicted, labelled),
    };
  });
}

function countMatches(predicted: readonly Runs[], labelled: readonly Runs[]): number {
  const [guesses, truths] = [predicted, labelled].map((objects) =>
    objects
      .flatMap((runs, object) => runs.map(({ y, start, end }) => ({ y, start, end, object })))
      .sort((a, b) => a.y - b.y || a.start - b.start),
  );
  const shared = new Map<number, number>();
  for (let i = 0, j = 0; i < guesses.length && j < truths.length; ) {
    const [guess, truth] = [guesses[i], truths[j]];
    const pixels =
      guess.y === truth.y ? Math.min(guess.end, truth.end) - Math.max(guess.start, truth.start) : 0;
    const pair = guess.object * labelled.length + truth.object;
    if (pixels > 0) shared.set(pair, (shared.get(pair) ?? 0) + pixels);
    if ((guess.y - truth.y || guess.end - truth.end) < 0) i++;
    else j++;
  }
  const [guessSizes, truthSizes] = [predicted.map(countPixels), labelled.map(countPixels)];
  // Only an object that is cut exactly in two can reach a half twice.
  const [usedGuesses, usedTruths] = [new Set<number>(), new Set<number>()];
  for (const [pair, pixels] of shared) {
    const [guess, truth] = [Math.floor(pair / labelled.length), pair % labelled.length];
    if (2 * pixels < guessSizes[guess] + truthSizes[truth] - pixels) continue;
    usedGuesses.add(guess);
    usedTruths.add(truth);
  }
  return Math.min(usedGuesses.size, usedTruths.size);
}

/** Pools the counts of any number of images and classes. */
export function scoreObjects(counts: readonly ObjectCounts[]): ObjectScore {
  const total = (key: keyof ObjectCounts) => sum(counts.map((count) => count[key]));
  const [predicted, labelled, matched] = [total("predicted"), total("labelled"), total("matched")];
  const ratio = (part: number, whole: number) => (whole > 0 ? part / whole : null);
  const f1 = ratio(2 * matched, predicted + labelled);
  return {
    f1,
    precision: ratio(matched, predicted),
    recall: ratio(matched, labelled),
    predicted,
    labelled,
    matched,
  };
}

const COMPARED = ["mean", "max", "hottestMean"] as const;

type Compared<T> = Readonly<Record<(typeof COMPARED)[number], T>>;

/** One labelled class in one image. */
export interface TemperatureDifference {
  readonly classIndex: number;
  readonly unit: Unit;
  /** Under the mask minus under the labels. Absent if the mask lacks the class. */
  readonly difference?: Compared<number>;
}

/** After Bland and Altman (1986): 95% of the differences are expected between `lower` and `upper`. */
export interface LimitsOfAgreement {
  /** The mean difference. */
  readonly bias: number;
  /** bias ∓ 1.96·SD. `null` with a single image. */
  readonly lower: number | null;
  readonly upper: number | null;
}

/** `hottestMean` is of the hottest tenth. All three are `null` if every mask lacks the class. */
export interface TemperatureErrors extends Compared<LimitsOfAgreement | null> {
  readonly class: string;
  readonly unit: Unit;
  /** How many images have the class in both mask and labels. */
  readonly images: number;
  /** How many have it in the labels alone. */
  readonly missed: number;
}

/** What measuring a mask instead of its labels does to each class's temperatures, on the labelled pixels. */
export function compareTemperatures({
  frame,
  mask,
  labels,
}: {
  frame: Frame;
  mask: LabelMap;
  labels: LabelMap;
}): TemperatureDifference[] {
  const [found, drawn] = [{ classes: runsByClass(mask) }, { classes: runsByClass(labels) }];
  // Class 0 is measured too, since it need not be the background.
  const options = { classes: completeClassNames(["class 0"], drawn.classes.length) };
  return differencesOf(
    measureRegions(frame, labelledPart(found, drawn), options),
    measureRegions(frame, drawn, options),
  );
}

/** A mask's classes where there are labels. */
export function labelledPart(mask: RunMask, labels: RunMask): RunMask {
  return { classes: mask.classes.map(whereLabelled(labels)) };
}

/** From the measurements of a mask and of its labels, with the same classes. */
export function differencesOf(
  predicted: readonly Region[],
  labelled: readonly Region[],
): TemperatureDifference[] {
  return labelled.flatMap((truth, i): TemperatureDifference[] => {
    if (truth.pixels === 0) return [];
    const { classIndex } = truth;
    const unit = truth.unit === "relative" ? "relative" : "celsius";
    if (predicted[i].pixels === 0) return [{ classIndex, unit }];
    const [mean, max, hottestMean] = COMPARED.map((name) => (predicted[i][name] ?? 0) - (truth[name] ?? 0));
    return [{ classIndex, unit, difference: { mean, max, hottestMean } }];
  });
}

/** Pools the differences of any number of images, for every class but the background. Units are never mixed. */
export function temperatureErrors(
  differences: readonly TemperatureDifference[],
  options: { readonly classes?: ClassNames } = {},
): TemperatureErrors[] {
  const count = differences.reduce((most, { classIndex }) => Math.max(most, classIndex + 1), 0);
  return completeClassNames(options.classes, count).flatMap((name, index) =>
    (["celsius", "relative"] as const).flatMap((unit) => {
      const own = differences.filter((entry) => entry.classIndex === index && entry.unit === unit);
      if (own.length === 0 || (index === 0 && name === BACKGROUND)) return [];
      const found = own.flatMap(({ difference }) => difference ?? []);
      const [mean, max, hottestMean] = COMPARED.map((key) =>
        limitsOfAgreement(found.map((each) => each[key])),
      );
      return [
        {
          class: name,
          unit,
          images: found.length,
          missed: own.length - found.length,
          mean,
          max,
          hottestMean,
        },
      ];
    }),
  );
}

function limitsOfAgreement(differences: readonly number[]): LimitsOfAgreement | null {
  const n = differences.length;
  if (n === 0) return null;
  const bias = sum(differences) / n;
  if (n === 1) return { bias, lower: null, upper: null };
  const sd = Math.sqrt(sum(differences.map((difference) => (difference - bias) ** 2)) / (n - 1));
  return { bias, lower: bias - 1.96 * sd, upper: bias + 1.96 * sd };
}

/** The errors as rows of text, headings first. */
export function describeTemperatureErrors(errors: readonly TemperatureErrors[]): string[][] {
  const signed = (value: number) => `${value < -0.005 ? "-" : "+"}${Math.abs(value).toFixed(2)}`;
  const titles = { mean: "mean", max: "maximum", hottestMean: "hottest tenth" };
  const rows = errors.flatMap((error) =>
    COMPARED.map((key) => {
      const { bias, lower = null, upper = null } = error[key] ?? {};
      return [
        ...[error.class, titles[key], bias === undefined ? "–" : signed(bias)],
        lower === null || upper === null ? "–" : `${signed(lower)} to ${signed(upper)}`,
        ...[error.unit === "celsius" ? "°C" : "relative", `${error.images}`, `${error.missed}`],
      ];
    }),
  );
  return [["class", "mask minus labels", "bias", "95% limits", "unit", "images", "missed"], ...rows];
}
