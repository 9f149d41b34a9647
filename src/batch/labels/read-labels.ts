import { existsSync } from "node:fs";
import {
  type Annotations,
  checkSameSize,
  drawAnnotations,
  type LabelMap,
  type Legend,
  parseAnnotations,
  type Size,
} from "../../labels/index.js";
import { classesOfCodes, packIfLabels } from "../../labels/legend.js";
import { type PackedLabels, packLabels, unpackLabels } from "../../labels/packed-labels.js";
import { readBytes } from "../file-pieces.js";
import { fileVersion } from "../stamps.js";
import { type Fault, faultOf } from "../threads/faults.js";
import type { LabelFile } from "./match-labels.js";

export interface DecodedPng {
  readonly path: string;
  /** The `fileVersion` from before it was read. */
  readonly version: string;
  readonly labels: PackedLabels;
}

let lastParsed: { key: string; annotations: Annotations } | undefined;

/** Reads one frame's labels, which must be on its grid. A PNG that is given `packed` is not read again. */
export function readLabels(
  { path, image }: LabelFile,
  legend: Legend,
  grid: Size,
  packed?: PackedLabels,
): LabelMap {
  if (image === undefined) {
    const labels = packed ?? packLabels(readBytes(path), { name: path });
    checkSameSize(labels, grid, path);
    return unpackLabels(labels, classesOfCodes(labels.survey, legend));
  }
  // One COCO file serves many frames in a row.
  const key = `${path} ${fileVersion(path)}`;
  if (lastParsed?.key !== key) lastParsed = { key, annotations: parseAnnotations(readBytes(path), path) };
  return drawAnnotations(lastParsed.annotations.images[image], { classes: legend.classes, grid, name: path });
}

/** Passes over PNGs that are gone or are no labels: reading them for their frames says why. */
export function* decodePngs(paths: Iterable<string>): Generator<DecodedPng> {
  for (const path of paths) {
    const version = fileVersion(path);
    const labels = existsSync(path) && packIfLabels({ name: path, bytes: readBytes(path) });
    if (labels) yield { path, version, labels };
  }
}

/** `decodePngs`, for a thread. */
export function pngDecoder(_setup: undefined): (paths: readonly string[]) => DecodedPng[] | Fault {
  return (paths) => {
    try {
      return [...decodePngs(paths)];
    } catch (error) {
      return faultOf(error, paths[0]);
    }
  };
}
