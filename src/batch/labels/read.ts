import { InputError } from "../../core/input-error.js";
import { toByteSource } from "../../io/byte-source.js";
import { hasMagic } from "../../io/fields.js";
import { roisAsLabels } from "../../labels/annotations/annotations.js";
import {
  type Annotations,
  checkSameSize,
  drawAnnotations,
  type Grid,
  type LabelMap,
  type Legend,
  parseAnnotations,
  type RunMask,
  runMaskOf,
} from "../../labels/index.js";
import { classesOfCodes } from "../../labels/legend.js";
import { turnedBack, turnLabels } from "../../labels/orientation.js";
import {
  instanceClasses,
  type PackedLabels,
  packLabels,
  unpackLabels,
  unpackRuns,
} from "../../labels/packed-labels.js";
import { isOurs } from "../../labels/survey.js";
import { packTiff } from "../../labels/tiff-mask.js";
import { errorOf } from "../files/file-errors.js";
import { readBytes } from "../files/read-file.js";
import { fileVersion } from "../files/stamps.js";
import type { LabelFile } from "./match.js";

/** Reads one frame's labels, which must be on its grid. `onWarning` hears of a shape that covers another. */
export async function readLabels(
  label: LabelFile,
  legend: Legend,
  grid: Grid,
  onWarning?: (warning: string) => void,
): Promise<LabelMap> {
  if (label.fault) throw errorOf(label.fault);
  if (label.image !== undefined)
    return drawAnnotations(readAnnotations(label.path).images[label.image], {
      classes: legend.classes,
      grid,
      name: label.path,
      onWarning,
    });
  const packed = await decodeMask(label, legend.instances);
  const map = unpackLabels(packed, classesOf(packed, legend));
  // Only its shape can show that a mask was painted on the picture as EXIF turns it.
  const fits = packed.width === grid.width && packed.height === grid.height;
  if (!fits && turnedBack(packed, grid)) return turnLabels(map, grid);
  checkSameSize(packed, grid, label.path);
  if (turnedBack(packed, grid) && !isOurs(packed.survey)) onWarning?.(TAKEN_AS_STORED);
  return map;
}

const TAKEN_AS_STORED =
  "Viewers turn or mirror this picture by its EXIF. Its mask is taken to be on the picture as it is stored, which `thermologit convert --to png --bare` shows.";

/** `readLabels` as runs. A mask takes no array of the image's size this way, so it may be of a whole map. */
export async function readLabelRuns(
  label: LabelFile,
  legend: Legend,
  grid: Grid,
  onWarning?: (warning: string) => void,
): Promise<RunMask> {
  if (label.fault || label.image !== undefined || grid.orientation)
    return runMaskOf(await readLabels(label, legend, grid, onWarning));
  const packed = await decodeMask(label, legend.instances);
  checkSameSize(packed, grid, label.path);
  return unpackRuns(packed, classesOf(packed, legend));
}

export function classesOf(packed: PackedLabels, legend: Legend) {
  return packed.objects ? instanceClasses(packed) : classesOfCodes(packed.survey, legend);
}

/** Remembers the last file that it read, since one often serves many frames in a row. */
export function rememberingLast<T>(read: (path: string, detail?: string) => T): typeof read {
  let last: { key: string; value: T } | undefined;
  return (path, detail) => {
    const key = JSON.stringify([path, fileVersion(path), detail]);
    if (last?.key !== key) last = { key, value: read(path, detail) };
    return last.value;
  };
}

export const readAnnotations = rememberingLast(
  (path): Annotations => parseAnnotations(readBytes(path), path),
);

export async function decodeMask({ path, decoded }: LabelFile, instances?: boolean): Promise<PackedLabels> {
  if (decoded && decoded.version === fileVersion(path) && !instances) return decoded.packed;
  const options = { name: path, instances };
  const bytes = readBytes(path);
  if (hasMagic(bytes, "II") || hasMagic(bytes, "MM")) return packTiff(toByteSource(bytes), options);
  if (hasMagic(bytes, "Iout") || hasMagic(bytes, "PK")) throw roisAsLabels("an ImageJ ROI file", path);
  if (bytes.length > 3 && !hasMagic(bytes, "PNG", 1)) {
    throw new InputError("not-labels", {
      at: { file: path },
      problem: hasMagic(bytes, "\xff\xd8")
        ? "this is a JPEG, which cannot hold exact labels"
        : "this is no PNG or TIFF mask",
      remedy: "Give a PNG or TIFF mask, a LabelMe or COCO file, or a folder of these.",
    });
  }
  return packLabels(bytes, options);
}

/** For `surveyMasks`. It passes over a file that is gone or is no mask: reading it for its frame says why. */
export function maskDecoder(): (paths: readonly string[]) => Promise<LabelFile["decoded"][]> {
  const decode = async (path: string) => {
    try {
      return { version: fileVersion(path), packed: await decodeMask({ path }) };
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  };
  return (paths) => Promise.all(paths.map(decode));
}
