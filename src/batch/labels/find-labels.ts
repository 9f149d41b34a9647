import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../core/input-error.js";
import { roisAsLabels } from "../../labels/annotations/annotations.js";
import { parseClassList } from "../../labels/class-list.js";
import { annotationClasses, type Legend } from "../../labels/index.js";
import { decideLegend } from "../../labels/legend.js";
import { distinctSurveys, type Survey } from "../../labels/survey.js";
import { atFile, errorOf } from "../files/file-errors.js";
import { readBytes } from "../files/read-file.js";
import { frameName, type InputFile, withoutExtension } from "../inputs/input-names.js";
import { masksIn } from "../inputs/walk.js";
import { CLASSES_FILE } from "../results/result-layout.js";
import { mapInOrder } from "../workers/in-order.js";
import type { Pool, Service } from "../workers/pool.js";
import {
  isOwnMask,
  isStudioFolder,
  type JsonSurvey,
  jsonBesideImages,
  type ListedFile,
  listFiles,
  masksAmong,
  originalNames,
  PAINTED,
  RANKS,
  surveyJson,
} from "./list.js";
import {
  inputFinder,
  type LabelFile,
  type LabelMatches,
  matchLabels,
  type NamedLabel,
  oneForAll,
} from "./match.js";
import { decodeMask, maskDecoder } from "./read.js";

export interface FindOptions {
  /** The numbers in masks are objects of one class. */
  readonly instances?: boolean;
  /** Refuse labels of which none belongs to an input. */
  readonly required?: boolean;
  /** Decodes many masks on all cores. */
  readonly pool?: Pool;
  /** The inputs are masks themselves, and may be their own labels. */
  readonly inputsAreMasks?: boolean;
}

export interface LabelIndex extends LabelMatches {
  /** The folder's classes, and how its masks show them. */
  readonly legend: Legend;
  /** The names that LabelMe and COCO files give to their shapes. */
  readonly drawnClasses: string[];
  /** What was decided about the labels, and which files could not be read, as sentences. */
  readonly notes: string[];
  /** The PNG that is, or once it is written will be, the labels of this frame. */
  paintPathOf(input: InputFile, frame: number, frames: number): string;
}

const LABEL_FILES = /\.(png|tiff?|json)$/i;

/**
 * Finds the labels of these inputs in a folder of masks, LabelMe and COCO files, or in one COCO file.
 * One mask or LabelMe file, named outright, is for every frame. The studio's folder need not exist yet, and
 * LabelMe files beside the images count with it.
 */
export async function findLabels(
  inputs: readonly InputFile[],
  given: string,
  options: FindOptions = {},
): Promise<LabelIndex> {
  const place = masksIn(given);
  const root = !options.inputsAreMasks && isStudioFolder(inputs, place) ? dirname(resolve(place)) : undefined;
  const isFolder =
    (root !== undefined && !existsSync(place)) || atFile(place, () => statSync(place).isDirectory());
  const files = isFolder ? filesIn(place) : [{ path: place, file: basename(place) }];
  const beside = root === undefined ? [] : jsonBesideImages(inputs);
  const surveyed = [
    ...files.filter(isJson).map((file) => surveyJson(file, RANKS.json, root)),
    ...beside.map((file) => surveyJson(file, RANKS.besideImage, root)),
  ];
  const drawn = surveyed.filter(({ fault }) => !isFolder || fault?.code !== "not-annotations");
  const masks = masksAmong(
    files.filter((file) => !isJson(file)),
    drawn,
    isFolder && !options.inputsAreMasks ? inputs : [],
  );
  const painted = nameMasks(masks, root === undefined ? undefined : inputs);
  const labels = [...painted, ...drawn.flatMap((file) => file.labels)];
  if (!isFolder && drawn[0]?.fault) throw errorOf(drawn[0].fault);
  if (!isFolder && masks.length > 0) await decodeMask(labels[0].label, options.instances);
  const matches =
    isFolder || drawn[0]?.format === "coco" ? matchLabels(inputs, labels) : oneForAll(labels[0].label);

  const used = new Set(inputs.flatMap((input) => matches.labelsOf(input).map(([, { path }]) => path)));
  const unread = drawn.flatMap(({ fault, labels }) =>
    fault && !used.has(labels[0].label.path) ? [errorOf(fault)] : [],
  );
  if (options.required && used.size === 0) throw unread[0] ?? noLabels(inputs, place, matches, surveyed);
  // A TIFF that no image claims may be anything. A PNG has a say in the classes, so that subsets agree on them.
  const voters = painted.filter(({ label, rank }) => rank === RANKS.png || used.has(label.path));
  const surveys = options.instances
    ? []
    : await surveyMasks(
        voters.map(({ label }) => label),
        options.pool,
      );
  const ofMasks = folderLegend(surveys, isFolder ? place : dirname(place));
  return {
    ...matches,
    legend: { ...ofMasks, classes: annotationClasses(drawn, ofMasks.classes), instances: options.instances },
    drawnClasses: [...new Set(drawn.flatMap(({ classes }) => classes.map(({ name }) => name)))],
    notes: [...ofMasks.notes, ...unread.map(({ at, problem }) => `${at.file} is left out: ${problem}.`)],
    paintPathOf(input, frame, frames) {
      const [, own] =
        matches.labelsOf(input).find(([index]) => index === (frames > 1 ? frame : undefined)) ?? [];
      if (own && !own.fault && /\.png$/i.test(own.path)) return own.path;
      const name = join(place, frameName(input.stem, frame, frames));
      return existsSync(`${name}.png`) && !isOwnMask(`${name}.png`) ? name + PAINTED : `${name}.png`;
    },
  };
}

/** The path of every file that `findLabels` would look into for a folder. None is opened. */
export function listLabelFiles(inputs: readonly InputFile[], folder: string): string[] {
  const beside = isStudioFolder(inputs, folder) ? jsonBesideImages(inputs) : [];
  return [join(folder, CLASSES_FILE), ...[...filesIn(folder), ...beside].map(({ path }) => path)];
}

function filesIn(folder: string, pattern = LABEL_FILES): ListedFile[] {
  return existsSync(folder) ? listFiles(folder, pattern) : [];
}

function isJson({ file }: ListedFile): boolean {
  return /\.(geo)?json$/i.test(file);
}

/** The studio's own masks mirror its images exactly, so one whose image is gone must not pass to a namesake. */
function nameMasks(masks: readonly ListedFile[], studioInputs?: readonly InputFile[]): NamedLabel[] {
  const find = studioInputs && inputFinder(studioInputs);
  return masks.map(({ path, file }) => {
    const stem = file.endsWith(PAINTED) ? file.slice(0, -PAINTED.length) : withoutExtension(file);
    const rank = /\.tiff?$/i.test(file) ? RANKS.tiff : RANKS.png;
    if (find?.(stem, true).length === 0 && isOwnMask(path))
      return { label: { path }, names: [], wholeNames: [stem], rank };
    return { label: { path }, names: [...new Set([withoutExtension(file), ...originalNames(stem)])], rank };
  });
}

const DECODING: Service<undefined, readonly string[], LabelFile["decoded"][]> = {
  script: new URL("./decode-masks.worker.js", import.meta.url),
  handful: 96,
  load: async () => maskDecoder,
};

const MASKS_A_TASK = 8;
/** Room for about a thousand masks of 640 × 480. Any others are decoded again when their frames come. */
const MOST_KEPT_BYTES = 4 * 2 ** 20;
const OVERHEAD_BYTES = 1500;

/** Finds the paints in these masks, and leaves the first of them `decoded`. */
export async function surveyMasks(masks: readonly LabelFile[], pool?: Pool): Promise<Survey[]> {
  const tasks = Array.from({ length: Math.ceil(masks.length / MASKS_A_TASK) }, (_, task) =>
    masks.slice(task * MASKS_A_TASK, (task + 1) * MASKS_A_TASK).map(({ path }) => path),
  );
  const runner = pool?.use(DECODING, undefined);
  runner?.expect(masks.length);
  const surveys = distinctSurveys();
  let next = 0;
  let bytes = 0;
  for await (const outcome of runner?.map(tasks) ?? mapInOrder(tasks, 1, maskDecoder())) {
    for (const decoded of outcome) {
      if (decoded) surveys.add(decoded.packed.survey);
      bytes += (decoded?.packed.runs.byteLength ?? 0) + OVERHEAD_BYTES;
      if (bytes <= MOST_KEPT_BYTES) masks[next++].decoded = decoded;
    }
  }
  return surveys.all();
}

/** Works out the classes of a folder's masks. `fallback` stands in for a missing `classes.txt`. */
export function folderLegend(surveys: readonly Survey[], folder: string, fallback = ""): Legend {
  const path = join(folder, CLASSES_FILE);
  return decideLegend(surveys, parseClassList(existsSync(path) ? readBytes(path) : fallback));
}

function noLabels(
  inputs: readonly InputFile[],
  place: string,
  { unmatched }: LabelMatches,
  jsons: readonly JsonSurvey[],
): InputError {
  atFile(place, () => statSync(place));
  const images = new Set(inputs.map(({ path }) => resolve(path)));
  const others = statSync(place).isDirectory()
    ? listFiles(place, /\.(jpe?g|bmp|gif|webp|geojson|roi|zip)$/i)
    : [];
  const other = others.find(({ path }) => !images.has(resolve(path)))?.file;
  if (unmatched.length === 0 && other && /\.(geojson|roi|zip)$/i.test(other))
    return roisAsLabels(`"${other}"`, place);
  if (unmatched.length === 0 && !other && jsons[0]?.fault) return errorOf(jsons[0].fault);
  const cause = other
    ? `masks must be PNG or TIFF files, and "${other}" is neither`
    : "there are no labels here";
  return new InputError("no-labels", {
    at: { file: place },
    problem:
      unmatched.length > 0 ? `no label here is named after an image (one is "${unmatched[0]}")` : cause,
    remedy: `Save the labels of ${inputs[0].file} here as ${inputs[0].stem}.png, or paint them with \`thermologit studio\`. To use one mask for every frame, give its file instead of the folder.`,
  });
}
