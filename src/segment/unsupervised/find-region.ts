import { InputError } from "../../core/input-error.js";
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { sigmoid } from "../../logistic/index.js";
import { fillHoles, removeSmallParts } from "../../regions/index.js";
import type { Frame } from "../../thermal/frame.js";
import { checkFrame } from "../checks.js";
import { type Canvas, canvasOf, newPlanes, type Plane, valuesOf } from "../image/canvas.js";
import { guided } from "../image/filters.js";
import { gridOf } from "../image/resample.js";
import { type Segmentation, type SegmentOptions, uniformSegmentation } from "../segmentation.js";
import type { Found } from "./blobs.js";
import { isFeatureless } from "./featureless.js";
import { FIND_CHOICES, type Find } from "./find-choices.js";
import { findHotspots } from "./hotspots.js";
import { sampleNoise } from "./noise.js";
import { findSubject } from "./subject.js";

export interface FindOptions extends SegmentOptions {
  /** The `warm` subject (default), the `cold` one, or `hotspots` against their surroundings. */
  readonly find?: Find;
}

/** Smoothing leaves a step of this many standard deviations of the noise as it is. */
const EDGE_DEVIATIONS = 6;
/** The log-odds of the region rise by this much from its foot to its top. */
const STEEPNESS = 12;
/** The ratio of signal to clutter at which the confidence is ½. */
const FAIR_SIGNAL = 5;

/** Segments a frame without a model. Class 1 is the region, and a frame of noise has none. */
export function findRegion(frame: Frame, options: FindOptions = {}): Segmentation {
  const { find = "warm", probabilities = false } = options;
  if (!FIND_CHOICES.includes(find)) {
    const remedy = `Choose from: ${FIND_CHOICES.join(", ")}.`;
    throw new InputError("bad-option", { problem: `cannot find "${find}"`, remedy });
  }
  checkFrame(frame);
  const nothingFound = (confidence: number) =>
    uniformSegmentation(frame, { index: 0, classes: 2, confidence }, options);
  if (isFeatureless(frame)) return nothingFound(1);
  const noise = sampleNoise(frame);
  return withScratch(() => {
    const canvas = canvasOf(kernels(), gridOf(frame, 1));
    const raw = loadLevel(canvas, frame, find === "cold" ? -1 : 1);
    const level = noise.sd > 0 ? guided(canvas, raw, raw, EDGE_DEVIATIONS * noise.sd, 1) : raw;
    const found = (find === "hotspots" ? findHotspots : findSubject)(canvas, level, noise);
    // The frame holds something, though not what was sought: that is worth a look.
    return found ? toSegmentation(canvas, found, frame, probabilities) : nothingFound(0.5);
  });
}

/** The frame times `sign`, so that what is sought is high. A pixel without a value repeats the one before it. */
function loadLevel(canvas: Canvas, { width, height, values }: Frame, sign: number): Plane {
  const plane = newPlanes(canvas);
  const level = valuesOf(canvas, plane);
  let value = values.find(Number.isFinite) ?? 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < canvas.width; x++) {
      if (x < width && Number.isFinite(values[y * width + x])) value = values[y * width + x];
      level[y * canvas.width + x] = sign * value;
    }
  }
  return plane;
}

function toSegmentation(
  canvas: Canvas,
  found: Found,
  frame: Frame,
  withProbabilities: boolean,
): Segmentation {
  const { width, height, values } = frame;
  const shares = valuesOf(canvas, found.shares);
  const indexes = new Uint8Array(values.length);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (shares[y * canvas.width + x] > 0.5 && Number.isFinite(values[at])) indexes[at] = 1;
    }
  }
  const mask = fillHoles(
    removeSmallParts({ width, height, indexes }, 1, found.speckPixels),
    1,
    found.speckPixels,
  );
  const confidence = 1 / (1 + FAIR_SIGNAL / found.signalToClutter);
  if (!withProbabilities) return { mask, confidence };
  const inside = Float32Array.from(mask.indexes, (index, at) => {
    const share = shares[Math.floor(at / width) * canvas.width + (at % width)];
    return share > 0 && index === Number(share > 0.5) ? sigmoid(STEEPNESS * (share - 0.5)) : index;
  });
  return { mask, confidence, probabilities: [inside.map((value) => 1 - value), inside] };
}
