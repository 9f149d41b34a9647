import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import { InputError } from "../../core/input-error.js";
import {
  type Annotations,
  annotationClasses,
  checkSameSize,
  decodeLabels,
  drawAnnotations,
  type LabelMap,
  type Legend,
  labelLegend,
  parseAnnotations,
  type Size,
} from "../../labels/index.js";
import { readLabelImage } from "../../labels/label-image.js";
import { isOurs } from "../../labels/survey.js";
import { atFile } from "../file-errors.js";
import { type InputFile, sortedByName, withoutExtension } from "../inputs/input-names.js";
import { holdsResults, walkPastResults } from "../inputs/own-results.js";
import { CLASSES_FILE } from "../results/result-layout.js";
import { fileVersion } from "../stamps.js";
import { type LabelFile, type LabelMatches, matchLabels, type NamedLabel } from "./match-labels.js";

export interface LabelIndex extends LabelMatches {
  /** The folder's classes, and how its PNGs show them. */
  readonly legend: Legend;
}

interface Listed {
  readonly path: string;
  readonly file: string;
}

/**
 * Finds the labels of these inputs in a folder of PNG, LabelMe and COCO files, or in one COCO file.
 * One PNG or LabelMe file, named outright, is the mask of every frame.
 */
export function findLabels(
  inputs: readonly InputFile[],
  given: string,
  { inputsMayBeLabels = false } = {},
): LabelIndex {
  const place = masksIn(given);
  const isFolder = atFile(place, () => statSync(place).isDirectory());
  const files = isFolder ? listFiles(place, /\.(png|json)$/i) : [{ path: place, file: basename(place) }];
  const drawn = files.filter(({ file }) => isJson(file)).flatMap((file) => surveyAnnotations(file, isFolder));
  const pictureFolders = new Set(drawn.map(({ pictureFolder }) => pictureFolder));
  const images = new Set(isFolder && !inputsMayBeLabels ? inputs.map(({ path }) => resolve(path)) : []);
  const pngs = files.filter(
    ({ path }) =>
      !isJson(path) && !images.has(resolve(path)) && (!pictureFolders.has(dirname(path)) || isOwnMask(path)),
  );
  const painted = surveyPngs(pngs, join(isFolder ? place : dirname(place), CLASSES_FILE));
  const classes = annotationClasses(drawn, painted.classes);
  const legend = { ...painted, classes };

  const labels = [
    ...pngs.map(({ path, file }): NamedLabel => ({ label: { path }, names: [withoutExtension(file)] })),
    ...drawn.flatMap((file) => file.labels),
  ];
  if (isFolder || drawn[0]?.format === "coco") return { ...matchLabels(inputs, labels), legend };
  const [{ label }] = labels;
  return { legend, unmatched: [], labelOf: () => label, labelsOf: () => [[undefined, label]] };
}

/** Refuses labels of which none belongs to an input. */
export function checkSomeLabels(
  index: LabelIndex,
  inputs: readonly InputFile[],
  place: string,
  hint = "",
): void {
  if (inputs.some((input) => index.labelsOf(input).length > 0)) return;
  throw new InputError("no-labels", {
    at: { file: place },
    problem: whyNoLabels(index, inputs, place),
    remedy: `Save the labels of ${inputs[0].file} here as ${inputs[0].stem}.png, or paint them with \`thermologit studio\`.${hint}`,
  });
}

function whyNoLabels({ unmatched }: LabelIndex, inputs: readonly InputFile[], place: string): string {
  if (unmatched.length > 0) return `no label here is named after an image (one is "${unmatched[0]}")`;
  const images = new Set(inputs.map(({ path }) => resolve(path)));
  const others = statSync(place).isDirectory() ? listFiles(place, /\.(jpe?g|tiff?|bmp|gif|webp)$/i) : [];
  const other = others.find(({ path }) => !images.has(resolve(path)));
  return other ? `masks must be PNG files, and "${other.file}" is not one` : "there are no labels here";
}

/** A folder that `segment` wrote stands for its masks. */
export function masksIn(path: string): string {
  return holdsResults(path) && existsSync(join(path, "masks")) ? join(path, "masks") : path;
}

/** The files below a folder whose names fit a pattern, in order. Results that lie inside it are left out. */
export function listFiles(folder: string, pattern: RegExp): Listed[] {
  const found: Listed[] = [];
  for (const { path, prefix, files } of walkPastResults(folder)) {
    for (const name of files)
      if (pattern.test(name)) found.push({ path: join(path, name), file: prefix + name });
  }
  return sortedByName(found, ({ file }) => file);
}

/** Works out the classes of a folder's PNGs. `fallback` stands in for a missing `classes.txt`. */
export function surveyPngs(files: readonly Listed[], classesFile: string, fallback = ""): Legend {
  function* contents() {
    for (const { path } of files) if (existsSync(path)) yield { name: path, bytes: readBytes(path) };
  }
  return labelLegend(contents(), existsSync(classesFile) ? readBytes(classesFile) : fallback);
}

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

function isOwnMask(path: string): boolean {
  try {
    return isOurs(readLabelImage(readBytes(path)));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function isJson(path: string): boolean {
  return /\.json$/i.test(path);
}

/** An annotation file without its shapes. */
interface Survey extends Annotations {
  readonly labels: readonly NamedLabel[];
  /** LabelMe saves beside the pictures that were drawn on. Only the studio's PNGs there are labels. */
  readonly pictureFolder?: string;
}

function surveyAnnotations({ path, file }: Listed, mayBeOtherJson: boolean): Survey[] {
  let annotations: Annotations;
  try {
    annotations = parseAnnotations(readBytes(path), path);
  } catch (error) {
    if (mayBeOtherJson && error instanceof InputError && error.code === "not-annotations") return [];
    throw error;
  }
  const survey = { ...annotations, images: [] };
  const pictures = annotations.images.map((image) =>
    posix.normalize(image.file).replace(/^(\.\.\/|\/)+/, ""),
  );
  if (annotations.format === "coco") return [{ ...survey, labels: nameCocoImages({ path, file }, pictures) }];
  const picture = join(dirname(path), annotations.images[0].file);
  const isBeside =
    /^[^/]+\.png$/i.test(annotations.images[0].file) && existsSync(picture) && !isOwnMask(picture);
  const labels = [{ label: { path, image: 0 }, names: [withoutExtension(file)] }];
  return [{ ...survey, labels, pictureFolder: isBeside ? dirname(path) : undefined }];
}

/** COCO's paths may start at the COCO file's own folder, or at some folder on the machine that wrote it. */
function nameCocoImages({ path, file }: Listed, pictures: readonly string[]): NamedLabel[] {
  const folders = pictures[0]?.split("/").slice(0, -1) ?? [];
  const shared = folders
    .map((_, depth) => `${folders.slice(0, depth + 1).join("/")}/`)
    .filter((prefix) => pictures.every((picture) => picture.startsWith(prefix)));
  const forms = (names: string[]) => names.flatMap((name) => [name, withoutExtension(name)]);
  return pictures.map((picture, image) => ({
    label: { path, image },
    names: forms([posix.join(posix.dirname(file), picture), picture]),
    shortNames: forms(shared.map((prefix) => picture.slice(prefix.length))),
  }));
}
