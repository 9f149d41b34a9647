import { type Random, shuffledIndexes, standardNormal, uniform } from "../../core/random.js";
import type { Kernels } from "../../kernels/instance.js";
import { allocate, allocateCopy } from "../../kernels/memory.js";
import {
  type Canvas,
  canvasOf,
  forEachImage,
  type Grid,
  newPlanes,
  type Plane,
  planeAt,
} from "../image/canvas.js";
import { mix, product, ramp } from "../image/filters.js";
import { classAreas, drawAnchor, type LabelledImage, type TrainingImage } from "./training-image.js";

/** A turn or mirroring of the square, as the matrix [a b; c d]. */
export type Orientation = readonly [a: number, b: number, c: number, d: number];
export const UPRIGHT: Orientation = [1, 0, 0, 1];
export const MIRRORED: Orientation = [-1, 0, 0, 1];
export const EVERY_ORIENTATION: readonly Orientation[] = [1, -1].flatMap((a) =>
  [1, -1].flatMap((b): Orientation[] => [
    [a, 0, 0, b],
    [0, a, b, 0],
  ]),
);

/** How views of the training images may differ from them. */
export interface Augmentation {
  readonly classes: number;
  /** Those under which the labels mean the same. */
  readonly orientations: readonly Orientation[];
  /** How far a view is warped and reshaded. 0 leaves it as it is. */
  readonly strength: number;
  /** Whether warm and cold change places in some views. */
  readonly inverts?: boolean;
}

/** Control points a side of the smooth random fields that bend and shade a view. */
const KNOTS = 5;
const INVERTED_SHARE = 0.25;
/** Wide enough for most of what the filters look at. */
const SCORED_VIEW_SIDE = 160;
const MOST_VIEWS_PER_IMAGE = 24;

export function viewSize(image: Grid, side: number): Grid {
  return { width: Math.min(image.width, side), height: Math.min(image.height, side) };
}

/** A window on a training image, still to be painted. */
export interface View extends LabelledImage {
  readonly image: TrainingImage;
  readonly orientation: Orientation;
  readonly scores?: Plane;
}

/** Room for a view, placed at random over one of the image's labelled pixels. */
export function placeView(
  image: TrainingImage,
  size: Grid,
  { classes, orientations }: Augmentation,
  random: Random,
): View {
  const orientation = orientations[Math.floor(random() * orientations.length)];
  const anchor = drawAnchor(image, random);
  const place = (at: number, side: number, whole: number) =>
    Math.max(0, Math.min(whole - side, at - Math.floor(random() * side)));
  return {
    ...size,
    image,
    orientation,
    mirrored: orientation === MIRRORED,
    left: place(anchor % image.width, size.width, image.width),
    top: place(Math.floor(anchor / image.width), size.height, image.height),
    whole: image.whole,
    extent: image.extent,
    fold: image.fold,
    level: newPlanes(size),
    shares: newPlanes(size, classes),
  };
}

/** Fills a view with the image as another camera, pose or day might have shown it. */
export function paintView(kernels: Kernels, view: View, augmentation: Augmentation, random: Random): void {
  const { image } = view;
  const canvas = canvasOf(kernels, view);
  const [xs, ys] = sourceCoordinates(canvas, view, augmentation, random);
  const warp = (target: Plane, source: Plane, outside: number) =>
    kernels.warpPlane(target, canvas.pixels, xs, ys, source, image.width, image.height, outside);
  for (let k = 0; k < augmentation.classes; k++)
    warp(planeAt(view, view.shares, k), planeAt(image, image.shares, k), 0);
  warp(view.level, image.level, 1);
  if (view.degrees && image.degrees) warp(view.degrees, image.degrees, 1);
  if (view.scores && image.scores)
    for (let k = 0; k < augmentation.classes; k++)
      warp(planeAt(view, view.scores, k), planeAt(image, image.scores, k), 1);
  if (augmentation.inverts && random() < INVERTED_SHARE)
    kernels.mixPlanes(view.level, canvas.pixels, view.level, -1, view.level, 0, 1);

  const vary = (amount: number) => augmentation.strength * uniform(random, -amount, amount);
  kernels.bendPlane(view.level, canvas.pixels, Math.exp(vary(1)));
  const shading = randomField(canvas, Math.exp(vary(0.3)), 0.1 * augmentation.strength, random);
  const drift = randomField(canvas, vary(0.1), 0.03 * augmentation.strength, random);
  kernels.mixPlanes(view.level, canvas.pixels, product(canvas, view.level, shading), 1, drift, 1, 0);
}

/** A view with the log-odds that the model so far gives it. */
export interface ScoredView extends View {
  readonly scores: Plane;
}

/** Views of every image in turn until they hold `pixels`, with the image's scores or else the classes' frequencies. */
export function drawScoredViews(
  images: readonly TrainingImage[],
  augmentation: Augmentation,
  pixels: number,
  random: Random,
): ScoredView[] {
  const order = shuffledIndexes(images.length, random);
  const views: ScoredView[] = [];
  for (let drawn = 0; drawn < pixels && views.length < MOST_VIEWS_PER_IMAGE * images.length; ) {
    const image = images[order[views.length % images.length]];
    const view = placeView(image, viewSize(image, SCORED_VIEW_SIDE), augmentation, random);
    views.push({
      ...view,
      degrees: image.degrees && newPlanes(view),
      scores: newPlanes(view, augmentation.classes),
    });
    drawn += view.width * view.height;
  }
  const logAreas = classAreas(images).map(Math.log);
  forEachImage(views, ({ kernels }, view) => {
    for (const [k, logArea] of logAreas.entries())
      kernels.rampPlane(planeAt(view, view.scores, k), view.width, view.height, logArea, 0, 0);
    paintView(kernels, view, augmentation, random);
  });
  return views;
}

function sourceCoordinates(canvas: Canvas, view: View, { strength }: Augmentation, random: Random): Plane[] {
  // Interpolation blurs, so a third of the views keep their pixels whole.
  const bending = random() < 1 / 3 ? 0 : strength;
  const vary = (amount: number) => bending * uniform(random, -amount, amount);
  const zoom = vary(0.25);
  const [zoomX, zoomY] = [Math.exp(zoom + vary(0.12)), Math.exp(zoom + vary(0.12))];
  const angle = vary(0.25);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [a, b, c, d] = view.orientation;
  const axes = [
    {
      origin: view.left,
      side: view.width,
      perColumn: zoomX * (cos * a - sin * c),
      perRow: zoomX * (cos * b - sin * d),
    },
    {
      origin: view.top,
      side: view.height,
      perColumn: zoomY * (sin * a + cos * c),
      perRow: zoomY * (sin * b + cos * d),
    },
  ];
  return axes.map(({ origin, side, perColumn, perRow }) => {
    const centre = origin + (side - 1) / 2 + strength * side * uniform(random, -0.12, 0.12);
    const start = Math.round(centre - (perColumn * (view.width - 1) + perRow * (view.height - 1)) / 2);
    const wobble = randomField(canvas, 0, 0.025 * side * bending, random);
    return mix(canvas, ramp(canvas, start, perColumn, perRow), 1, wobble, 1);
  });
}

function randomField(
  { kernels, width, height }: Canvas,
  mean: number,
  deviation: number,
  random: Random,
): Plane {
  const knots = Array.from({ length: KNOTS ** 2 }, () => mean + deviation * standardNormal(random));
  const field = allocate(width * height * 4);
  const pitch = (KNOTS - 1) / Math.max(width, height);
  const source = allocateCopy(Float32Array, knots).byteOffset;
  kernels.enlargePlane(field, width, height, source, KNOTS, KNOTS, 0, pitch, allocate(width * KNOTS * 4));
  return field;
}
