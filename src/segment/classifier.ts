import { kernels } from "../kernels/instance.js";
import { withScratch } from "../kernels/memory.js";
import { type Canvas, canvasOf, eachPlane, newPlanes, type Plane } from "./image/canvas.js";
import { meanOf } from "./image/filters.js";
import type { WorkingImage } from "./image/working-image.js";
import { applyRegression, type Regression } from "./regression.js";
import { type BackboneSource, scoreEmbedding } from "./sources/backbone.js";
import { contextFeatures } from "./sources/context.js";
import { type Feature, here } from "./sources/feature.js";
import { type FiltersSource, filterFeatures } from "./sources/filters.js";
import { type NetworkSource, networkProbabilities } from "./sources/network.js";
import { type TemperatureSource, temperatureFeatures } from "./sources/temperature.js";
import { replaceInWindows, type WindowRule } from "./version-1/windows.js";

/** Feature sources, and a logistic regression over all their planes in that order. */
export interface Classifier {
  readonly sources: readonly Source[];
  readonly regression: Regression;
}

export type Source = FiltersSource | TemperatureSource | LearnedSource;

/** Its planes are the probabilities of each class. */
export type LearnedSource = NetworkSource | BackboneSource | ContextSource;

/** The probabilities of an earlier classifier. */
export interface ContextSource {
  readonly name: "context";
  readonly classifier: Classifier;
  /** Whether they are filtered, to show each pixel its surroundings. */
  readonly filtered: boolean;
  /** Only in a model from version 1. */
  readonly windows?: WindowRule;
}

/** The work on one image. */
export interface Evaluation {
  readonly canvas: Canvas;
  readonly image: WorkingImage;
  readonly classes: number;
  /** Once they are computed, the classifiers of later sources use them too. */
  filters?: Feature[];
  /** Collects the probabilities of each network and voting regression, which confidence is judged by. */
  readonly members?: Plane[];
}

/** A plane of log-odds for each class, against the first. */
export function classify(
  evaluation: Evaluation,
  { sources, regression }: Classifier,
  scores = newPlanes(evaluation.canvas, evaluation.classes),
): Plane {
  const features = sources.flatMap((source) => featuresOf(evaluation, source));
  applyRegression(evaluation.canvas, regression, features, scores);
  return scores;
}

/** The first source of that name, at any depth. */
export function findSource<Name extends Source["name"]>(
  { sources }: Classifier,
  name: Name,
): Extract<Source, { name: Name }> | undefined {
  for (const source of sources) {
    const found = source.name === "context" ? findSource(source.classifier, name) : source;
    if (found?.name === name) return found as Extract<Source, { name: Name }>;
  }
  return undefined;
}

/** How many planes some sources make, found by running their filters on four pixels. */
export function countFeatures(sources: readonly Source[], classes: number): number {
  return withScratch(() => {
    const canvas = canvasOf(kernels(), { width: 4, height: 1 });
    const blank = newPlanes(canvas, classes);
    const image = { ...canvas, level: blank, degrees: blank, left: 0, top: 0, whole: canvas, extent: canvas };
    return sources.flatMap((source) => featuresOf({ canvas, image, classes }, source, () => blank)).length;
  });
}

/** A source's planes. `run` gives the probabilities of one that was itself learned. */
export function featuresOf(evaluation: Evaluation, source: Source, run = probabilitiesOf): Feature[] {
  const { canvas, image, classes } = evaluation;
  if (source.name === "filters") {
    evaluation.filters ??= filterFeatures(canvas, image);
    return evaluation.filters;
  }
  if (source.name === "temperature") return temperatureFeatures(canvas, image);
  const probabilities = run(evaluation, source);
  return source.name !== "network" && source.filtered
    ? contextFeatures(canvas, image, probabilities, classes)
    : eachPlane(canvas, probabilities, classes).map(here);
}

/** A plane for each class. */
export function probabilitiesOf(evaluation: Evaluation, source: LearnedSource): Plane {
  const { canvas, image, classes, filters, members } = evaluation;
  if (source.name === "network") {
    const each = networkProbabilities(canvas, image, source, classes);
    members?.push(...each);
    return meanOf(canvas, each, classes);
  }
  if (source.name === "context" && source.windows && members?.length) {
    return replaceInWindows(canvas, image, meanOf(canvas, members, classes), source.windows, (part) =>
      probabilitiesOf({ canvas: canvasOf(canvas.kernels, part), image: part, classes }, source),
    );
  }
  const planes = newPlanes(canvas, classes);
  withScratch(() => {
    if (source.name === "backbone") scoreEmbedding(canvas, image, source, planes);
    else classify({ canvas, image, classes, filters }, source.classifier, planes);
  });
  canvas.kernels.softmaxPlanes(planes, planes, canvas.pixels, classes);
  if (!source.filtered) members?.push(planes);
  return planes;
}
