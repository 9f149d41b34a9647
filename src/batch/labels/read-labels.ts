import { existsSync, readFileSync } from "node:fs";
import {
  type Annotations,
  checkSameSize,
  decodeLabels,
  drawAnnotations,
  type LabelMap,
  type Legend,
  parseAnnotations,
  type Size,
} from "../../labels/index.js";
import { surveyLabels } from "../../labels/legend.js";
import type { Survey } from "../../labels/survey.js";
import { atFile } from "../file-errors.js";
import { fileVersion } from "../stamps.js";
import { type Fault, faultOf } from "../threads/faults.js";
import type { LabelFile } from "./match-labels.js";

let lastParsed: { key: string; annotations: Annotations } | undefined;

/** Reads one frame's labels, which must be on its grid. */
export function readLabels({ path, image }: LabelFile, legend: Legend, grid: Size): LabelMap {
  if (image === undefined) {
    const labels = decodeLabels(readBytes(path), { name: path, legend });
    checkSameSize(labels, grid, path);
    return labels;
  }
  // One COCO file serves many frames in a row.
  const key = `${path} ${fileVersion(path)}`;
  if (lastParsed?.key !== key) lastParsed = { key, annotations: parseAnnotations(readBytes(path), path) };
  return drawAnnotations(lastParsed.annotations.images[image], { classes: legend.classes, grid, name: path });
}

export function readBytes(path: string): Uint8Array {
  return atFile(path, () => readFileSync(path));
}

/** The paints in some PNGs, each combination once. */
export function surveyPngs(paths: Iterable<string>): Survey[] {
  function* contents() {
    for (const path of paths) if (existsSync(path)) yield { name: path, bytes: readBytes(path) };
  }
  return surveyLabels(contents());
}

/** `surveyPngs`, for a thread. */
export function pngSurveyor(_setup: undefined): (paths: readonly string[]) => Survey[] | Fault {
  return (paths) => {
    try {
      return surveyPngs(paths);
    } catch (error) {
      return faultOf(error, paths[0]);
    }
  };
}
