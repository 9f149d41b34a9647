import type { Random } from "../../core/random.js";
import { sum } from "../../core/sum.js";
import { eachPlane, type Plane, valuesOf } from "../image/canvas.js";
import type { WorkingImage } from "../image/working-image.js";

const ANCHORS_PER_CLASS = 256;
/** The fold of an image that every model learns from. */
export const NEVER_HELD_OUT = -1;

export interface LabelledImage extends WorkingImage {
  /** A plane for each class, holding the share of the pixel that has that label. */
  readonly shares: Plane;
  /** The fold in which the image is held out. */
  readonly fold: number;
}

export interface TrainingImage extends LabelledImage {
  /** For each class: how many working pixels have it, and an even sample of their indexes, on which views are placed. */
  readonly areas: readonly number[];
  readonly anchors: readonly (readonly number[])[];
  /** The log-odds of a model that has not seen the image, for a cascade to start from. */
  readonly scores?: Plane;
}

export function withAnchors<T extends LabelledImage>(image: T, classes: number): T & TrainingImage {
  const planes = eachPlane(image, image.shares, classes).map((plane) => valuesOf(image, plane));
  const areas = planes.map(sum);
  return {
    ...image,
    areas,
    anchors: planes.map((shares, k) => evenSample(shares, areas[k] / ANCHORS_PER_CLASS)),
  };
}

function evenSample(weights: Float32Array, spacing: number): number[] {
  const sample: number[] = [];
  for (let i = 0, owed = spacing / 2; i < weights.length; i++) {
    for (owed -= weights[i]; owed < 0; owed += spacing) sample.push(i);
  }
  return sample;
}

/** A labelled pixel. Half of the draws give every class the same chance, so that a rare one is seen. */
export function drawAnchor({ areas, anchors }: TrainingImage, random: Random): number {
  const chances = random() < 0.5 ? areas : areas.map(Math.sign);
  let rest = random() * sum(chances);
  const chosen = chances.findIndex((chance) => {
    rest -= chance;
    return rest < 0;
  });
  return anchors[chosen][Math.floor(random() * anchors[chosen].length)];
}

/** The labelled working pixels of each class in all the images, plus one so that each has a logarithm. */
export function classAreas(images: readonly TrainingImage[]): number[] {
  return images[0].areas.map((_, k) => 1 + sum(images.map(({ areas }) => areas[k])));
}

/** The model that has not seen an image. For one that all have seen, any will do. */
export function modelFor<T>(models: readonly T[], { fold }: LabelledImage): T {
  return models[Math.max(0, fold)];
}
