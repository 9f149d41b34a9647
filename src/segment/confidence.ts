import { sum } from "../core/sum.js";
import { allocate, withScratch } from "../kernels/memory.js";
import { type Canvas, type Plane, planeAt } from "./image/canvas.js";
import { distance, scaleSpace } from "./image/filters.js";
import type { WorkingImage } from "./image/working-image.js";

/** The mean and standard deviation of each trait over the training images. */
export interface Familiarity {
  readonly means: readonly number[];
  readonly deviations: readonly number[];
}

/** Traits are logarithms. Images of one kind differ by about this much, however alike the few training ones are. */
const LEAST_DEVIATION = 0.2;
/** Images of the same kind lie within about this many standard deviations, in root mean square. */
const USUAL_DISTANCE = 1.5;
export const TRAIT_COUNT = 5;
const LEAST_TRUSTED = 0.5;

/** Whether a mask with this confidence should be looked at before it is used. */
export function isDoubtful(confidence: number): boolean {
  return confidence < LEAST_TRUSTED;
}

/** What kind of image this is: the logarithms of its mean level and of its detail at four scales. */
export function traitsOf(canvas: Canvas, { level }: WorkingImage): number[] {
  return withScratch(() => {
    const levels = [level, ...scaleSpace(canvas, level, TRAIT_COUNT - 1)];
    const details = levels.slice(1).map((plane, index) => distance(canvas, plane, levels[index]));
    return [level, ...details].map((plane) =>
      Math.log(Math.abs(canvas.kernels.planeMean(plane, canvas.width, canvas.height)) + 1e-4),
    );
  });
}

export function familiarityOf(traits: readonly (readonly number[])[]): Familiarity {
  const mean = (of: (image: readonly number[]) => number) => sum(traits.map(of)) / traits.length;
  const means = traits[0].map((_, i) => mean((image) => image[i]));
  const deviations = means.map((centre, i) =>
    Math.sqrt(mean((image) => (image[i] - centre) ** 2) + LEAST_DEVIATION ** 2),
  );
  return { means, deviations };
}

/** 1 for an image like the training ones, falling towards 0 for one of another kind. */
export function likeness({ means, deviations }: Familiarity, traits: readonly number[]): number {
  const squares = traits.map((trait, i) => ((trait - means[i]) / deviations[i]) ** 2);
  const excess = Math.max(0, Math.sqrt(sum(squares) / squares.length) - USUAL_DISTANCE);
  return 1 / (1 + (excess / 2) ** 2);
}

/**
 * The IoU that the mask of `scores` would have if a member's probabilities were true. It is averaged over
 * classes and members, so it falls both when one member wavers and when they disagree.
 */
export function expectedIoU(
  canvas: Canvas,
  classes: number,
  scores: Plane,
  members: readonly Plane[],
): number {
  return withScratch(() => {
    const { kernels, width, height, pixels } = canvas;
    const mask = allocate(pixels);
    kernels.bestClass(mask, scores, pixels, classes);
    const scored = Array.from({ length: classes }, (_, k) => k).slice(classes === 2 ? 1 : 0);
    const ratios = members.flatMap((member) =>
      scored.map((k) => kernels.softIoU(mask, k, planeAt(canvas, member, k), width, height)),
    );
    return sum(ratios) / ratios.length;
  });
}
