import { InputError } from "../../core/input-error.js";
import type { Frame } from "../../thermal/frame.js";
import { checkFrame } from "../checks.js";
import { type Segmentation, type SegmentOptions, uniformSegmentation } from "../segmentation.js";
import { toCells } from "./cells.js";
import { isFeatureless } from "./featureless.js";
import { FIND_CHOICES, type Find } from "./find-choices.js";
import { prospectHotspots } from "./hotspots.js";
import { sampleNoise } from "./noise.js";
import { refine } from "./refine.js";
import { prospectSubject } from "./subject.js";

export interface FindOptions extends SegmentOptions {
  /** The `warm` subject (default), the `cold` one, or `hotspots` against their surroundings. */
  readonly find?: Find;
}

/** Where the region is gets decided on a grid of at most this many cells across; its outline, on every pixel. */
const CELLS_ACROSS = 160;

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
  const side = Math.ceil(Math.max(frame.width, frame.height) / CELLS_ACROSS);
  const cells = toCells(frame, side, find === "cold" ? -1 : 1);
  const noise = sampleNoise(frame);
  const prospect = find === "hotspots" ? prospectHotspots(cells, noise) : prospectSubject(cells, noise);
  // The frame holds something, though not what was sought: that is worth a look.
  return prospect ? refine(frame, cells, prospect, probabilities) : nothingFound(0.5);
}
