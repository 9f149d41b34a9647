import { once } from "../../core/once.js";
import { sum } from "../../core/sum.js";
import { LIMITS } from "../../io/faults.js";
import {
  type ClassNames,
  checkSameSize,
  countPixels,
  type Legend,
  type RunMask,
} from "../../labels/index.js";
import { unpackRuns } from "../../labels/packed-labels.js";
import { type Overlap, overlapsOf } from "../../labels/score.js";
import { differencesOf, labelledPart } from "../../regions/agreement.js";
import {
  matchObjects,
  measureRaster,
  measureRegions,
  type ObjectCounts,
  type TemperatureDifference,
} from "../../regions/index.js";
import type { ReadOptions, Recording } from "../../thermal/index.js";
import type { InputFile } from "../inputs/input-names.js";
import { type LabelFile, readLabelRuns, renumberRuns } from "../labels/index.js";
import { classesOf, decodeMask } from "../labels/read.js";

export interface ComparisonSetup {
  /** Those of the masks, and after them any that only the labels have. */
  readonly classes: ClassNames;
  readonly maskLegend: Legend;
  readonly legend: Legend;
  /** By the labels' class index, the index in `classes`. */
  readonly indexes: readonly number[];
  readonly read?: ReadOptions;
}

export interface FilePair {
  readonly mask: LabelFile;
  /** The file that numbers the mask's objects, if there is one beside it. */
  readonly objects?: string;
  readonly label: LabelFile;
  readonly image?: { readonly input: InputFile; readonly frame?: number };
  /** The image's EXIF orientation, if it is known without the image. */
  readonly orientation?: number;
}

export interface FileComparison {
  readonly overlaps: Overlap[];
  readonly objects: ObjectCounts[];
  readonly differences: TemperatureDifference[];
}

export function fileComparer(setup: ComparisonSetup): (pair: FilePair) => Promise<FileComparison> {
  const { classes, maskLegend, legend, indexes, read } = setup;
  const opener = once(async () => (await import("../inputs/open-input.js")).recordingOpener(read));
  return async ({ image, ...pair }) => {
    const recording = image && (await (await opener())(image.input));
    const packed = await decodeMask(pair.mask, maskLegend.instances);
    const { width, height } = packed;
    if (recording) checkSameSize(packed, recording, pair.mask.path);
    const mask = unpackRuns(packed, classesOf(packed, maskLegend));
    const grid = recording ?? { width, height, orientation: pair.orientation };
    const labels = renumberRuns(await readLabelRuns(pair.label, legend, grid), indexes);
    // Strokes do not show where an object ends.
    const isFull = 2 * sum(labels.classes.map(countPixels)) > width * height;
    const numbered =
      pair.objects &&
      (await readLabelRuns({ path: pair.objects }, { ...maskLegend, instances: true }, packed));
    return {
      overlaps: overlapsOf(mask, labels),
      objects: isFull ? matchObjects(numbered || mask, labels, { classes }) : [],
      differences: recording ? await compareDegrees(recording, image.frame, mask, labels, classes) : [],
    };
  };
}

async function compareDegrees(
  recording: Recording,
  index: number | undefined,
  mask: RunMask,
  labels: RunMask,
  classes: ClassNames,
) {
  const frame = recording.width * recording.height <= LIMITS.pixels && (await recording.frame(index));
  const measure = async (runs: RunMask) =>
    frame
      ? measureRegions(frame, runs, { classes })
      : (await measureRaster(recording, runs, { classes })).regions;
  return differencesOf(await measure(labelledPart(mask, labels)), await measure(labels));
}
