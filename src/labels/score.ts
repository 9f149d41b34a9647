import { InputError } from "../core/input-error.js";
import { type ClassNames, completeClassNames, type LabelMap } from "./label-map.js";
import { countPixels, intersect, type RunMask, runMaskOf, runsByClass, whereLabelled } from "./runs.js";

/** One class's pixels, counted only where there are labels. */
export interface Overlap {
  readonly predicted: number;
  readonly labelled: number;
  readonly shared: number;
}

/** `null` where neither masks nor labels have the class, since 0/0 is no score. */
export interface Agreement {
  /** shared / (predicted + labelled − shared) */
  readonly iou: number | null;
  /** 2·shared / (predicted + labelled) */
  readonly dice: number | null;
}

export interface ClassScore extends Agreement, Overlap {
  readonly class: string;
}

/** With two classes, `iou` and `dice` are those of class 1; with more, the mean over the classes that occur. */
export interface Score extends Agreement {
  readonly classes: ClassScore[];
}

/** Pooled: pixels are summed over all images before dividing. */
export interface Scores extends Score {
  readonly images: (Score & { readonly name?: string })[];
}

export interface MaskPair {
  readonly name?: string;
  readonly mask: LabelMap;
  readonly labels: LabelMap;
}

export interface Comparison {
  readonly name?: string;
  /** By class index. */
  readonly overlaps: readonly Overlap[];
}

export function scoreMasks(
  pairs: Iterable<MaskPair>,
  options: { readonly classes?: ClassNames } = {},
): Scores {
  return poolComparisons(Array.from(pairs, compareMask), options);
}

/** The first half of `scoreMasks`, for one pair at a time. */
export function compareMask({ name, mask, labels }: MaskPair): Comparison {
  if (mask.width !== labels.width || mask.height !== labels.height) {
    throw new InputError("label-size", {
      at: { file: name },
      problem: `the mask is ${mask.width} × ${mask.height} pixels, but the labels are ${labels.width} × ${labels.height}`,
      remedy: "Compare masks with labels of the same images, drawn on the thermal grid.",
    });
  }
  return {
    name,
    overlaps: overlapsOf({ classes: runsByClass(mask) }, runMaskOf({ ...labels, objects: undefined })),
  };
}

/** By class index. */
export function overlapsOf(mask: RunMask, labels: RunMask): Overlap[] {
  const known = whereLabelled(labels);
  const overlaps = Array.from(
    { length: Math.max(mask.classes.length, labels.classes.length) },
    (_, index) => {
      const [predicted = [], labelled = []] = [mask.classes[index], labels.classes[index]];
      return {
        predicted: countPixels(known(predicted)),
        labelled: countPixels(labelled),
        shared: countPixels(intersect(predicted, labelled)),
      };
    },
  );
  return overlaps.slice(0, overlaps.findLastIndex(({ predicted, labelled }) => predicted + labelled > 0) + 1);
}

/** The second half of `scoreMasks`. */
export function poolComparisons(
  comparisons: readonly Comparison[],
  options: { readonly classes?: ClassNames } = {},
): Scores {
  const count = comparisons.reduce((most, { overlaps }) => Math.max(most, overlaps.length), 0);
  const classes = completeClassNames(options.classes, count);
  const images = comparisons.map((image) => ({ name: image.name, ...scoreOf([image], classes) }));
  return { ...scoreOf(comparisons, classes), images };
}

function scoreOf(comparisons: readonly Comparison[], names: ClassNames): Score {
  const classes = names.map((name, index): ClassScore => {
    const total = (key: keyof Overlap) =>
      comparisons.reduce((sum, { overlaps }) => sum + (overlaps[index]?.[key] ?? 0), 0);
    const [predicted, labelled, shared] = [total("predicted"), total("labelled"), total("shared")];
    const both = predicted + labelled;
    const [iou, dice] = both === 0 ? [null, null] : [shared / (both - shared), (2 * shared) / both];
    return { class: name, iou, dice, predicted, labelled, shared };
  });
  const headline = (key: keyof Agreement) => {
    const scores = classes.slice(classes.length === 2 ? 1 : 0).flatMap((score) => score[key] ?? []);
    return scores.length === 0 ? null : scores.reduce((sum, score) => sum + score) / scores.length;
  };
  return { iou: headline("iou"), dice: headline("dice"), classes };
}
