import type { Random } from "../../core/random.js";
import { sum } from "../../core/sum.js";
import { view } from "../../kernels/memory.js";
import { eachPlane } from "../features/canvas.js";
import type { LabelledScene } from "../features/scene.js";

const ANCHORS_PER_CLASS = 256;

/** A labelled scene, with labelled pixels on which to place views. */
export interface AnchoredScene extends LabelledScene {
  /** For each class: how many working pixels have it, and an even sample of their indexes. */
  readonly areas: readonly number[];
  readonly anchors: readonly (readonly number[])[];
}

/** `fold` is the one in which it is held out, or `NEVER_HELD_OUT`. */
export interface TrainingImage extends AnchoredScene {
  readonly fold: number;
}

export function withAnchors(scene: LabelledScene, classes: number): AnchoredScene {
  const planes = eachPlane(scene, scene.shares, classes).map((plane) =>
    view(Float32Array, plane, scene.width * scene.height),
  );
  const areas = planes.map(sum);
  return {
    ...scene,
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
