import { existsSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import { InputError } from "../../core/input-error.js";
import { HIGHEST_LIKELY_INDEX } from "../../labels/class-list.js";
import { type AnnotatedImage, type Annotations, parseAnnotations } from "../../labels/index.js";
import { packIfLabels } from "../../labels/legend.js";
import { isOurs, type Survey } from "../../labels/survey.js";
import { type Fault, faultOf } from "../files/file-errors.js";
import { readBytes } from "../files/read-file.js";
import { type InputFile, sortedByName, withoutExtension } from "../inputs/input-names.js";
import { walkPastResults } from "../inputs/walk.js";
import type { NamedLabel } from "./match.js";

export interface ListedFile {
  readonly path: string;
  /** Its path below the folder, with `/`. */
  readonly file: string;
}

/** Which kind of file wins where an image has several. The studio saves a touched-up polygon as a PNG. */
export const RANKS = { besideImage: 0, tiff: 1, json: 2, png: 3 };

/** The ending of a mask whose plain name is taken by a picture. */
export const PAINTED = ".labels.png";

/** The files below a folder whose names fit a pattern, in order. Results that lie inside it are left out. */
export function listFiles(folder: string, pattern: RegExp): ListedFile[] {
  const files: string[] = [];
  for (const { prefix, files: names } of walkPastResults(folder))
    for (const name of names) if (pattern.test(name)) files.push(prefix + name);
  return sortedByName(files, (file) => file).map((file) => ({ path: join(folder, file), file }));
}

/** Whether this is the `labels` folder that the studio keeps in the folder of the images. */
export function isStudioFolder(inputs: readonly InputFile[], folder: string): boolean {
  const root = dirname(resolve(folder));
  const isBelowRoot = ({ path, file }: InputFile) => resolve(path) === resolve(root, file);
  return basename(resolve(folder)) === "labels" && inputs.every(isBelowRoot);
}

/** LabelMe saves beside the image unless it is told otherwise. */
export function jsonBesideImages(inputs: readonly InputFile[]): ListedFile[] {
  const files = new Map(
    inputs.map(({ path, file }) => [`${withoutExtension(path)}.json`, `${withoutExtension(file)}.json`]),
  );
  return Array.from(files, ([path, file]) => ({ path, file })).filter(({ path }) => existsSync(path));
}

/** A JSON file without its shapes. */
export interface JsonSurvey extends Pick<Annotations, "classes"> {
  readonly format?: Annotations["format"];
  readonly labels: readonly NamedLabel[];
  /** The picture in its own folder that it was drawn on. */
  readonly picture?: string;
  /** Files that have the names of its pictures, but could as well be masks made from it. */
  readonly namesakes: readonly string[];
  /** Why it could not be read. */
  readonly fault?: Fault;
}

export function surveyJson({ path, file }: ListedFile, rank: number, root?: string): JsonSurvey {
  const stem = withoutExtension(file);
  let annotations: Annotations;
  try {
    annotations = parseAnnotations(readBytes(path), path);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const fault = faultOf(error);
    const labels = [{ label: { path, fault }, names: [stem], rank }];
    return { classes: [], labels, namesakes: [`${withoutExtension(path)}.png`], fault };
  }
  const { format, classes, images } = annotations;
  if (format === "coco") {
    const namesakes = images.map((image) => join(dirname(path), image.file));
    return { format, classes, labels: nameCocoImages({ path, file }, images, rank), namesakes };
  }
  const drawnOn = resolve(dirname(path), images[0].file);
  // Drawn on an image that has since left the studio's folder, it must not pass to a namesake.
  const isOrphan =
    root !== undefined && dirname(drawnOn) === dirname(join(root, file)) && !existsSync(drawnOn);
  const names =
    rank === RANKS.besideImage || isOrphan
      ? { names: [], wholeNames: [stem, besideName(file, images[0])] }
      : { names: originalNames(stem) };
  const beside = join(dirname(path), posix.basename(images[0].file));
  const picture = resolve(beside) === drawnOn || !existsSync(drawnOn) ? beside : undefined;
  return {
    format,
    classes,
    labels: [{ label: { path, image: 0 }, ...names, rank }],
    picture,
    namesakes: [beside],
  };
}

/** Of `a.jpg` and `a.tif`, `a.json` is for the one that it names. */
function besideName(file: string, image: AnnotatedImage): string {
  return posix.join(posix.dirname(file), posix.basename(image.file));
}

/** COCO's paths may start at the COCO file's own folder, or at some folder on the machine that wrote it. */
function nameCocoImages(
  { path, file }: ListedFile,
  images: readonly AnnotatedImage[],
  rank: number,
): NamedLabel[] {
  const pictures = images.map((image) => posix.normalize(image.file).replace(/^(\.\.\/|\/)+/, ""));
  const folders = pictures[0]?.split("/").slice(0, -1) ?? [];
  const shared = folders
    .map((_, depth) => `${folders.slice(0, depth + 1).join("/")}/`)
    .filter((prefix) => pictures.every((picture) => picture.startsWith(prefix)));
  const forms = (names: string[]) => names.flatMap((name) => [name, withoutExtension(name)]);
  return pictures.map((picture, image) => {
    const names = [
      posix.join(posix.dirname(file), picture),
      picture,
      images[image].originalName ?? [],
    ].flat();
    const shortened = shared.map((prefix) => picture.slice(prefix.length));
    return {
      label: { path, image },
      names: [...new Set([...forms(names), ...forms(names).flatMap(originalNames)])],
      wholeNames: forms(shortened).flatMap(originalNames),
      rank,
    };
  });
}

/** A name, and what it was before Roboflow made `a_jpg.rf.HASH` of `a.jpg`, or Label Studio made `HASH-a`. */
export function originalNames(name: string): string[] {
  const roboflow = /^(.+)_([a-z]{3,4})\.rf\.[\da-z]{16,}(_mask)?$/i.exec(name);
  if (roboflow) return [name, `${roboflow[1]}.${roboflow[2]}`, roboflow[1]];
  return [...new Set([name, name.replace(/(^|\/)(?!\d{8})[\da-f]{8}-(?=[^/]+$)/, "$1")])];
}

/** The files that are masks: neither images, nor the pictures that polygons were drawn on. */
export function masksAmong(
  files: readonly ListedFile[],
  drawn: readonly JsonSurvey[],
  images: readonly InputFile[],
): ListedFile[] {
  const imagePaths = new Set(images.map(({ path }) => resolve(path)));
  const listed = new Set(files.map(({ path }) => path));
  // Where one picture lies beside its polygons, those not yet drawn on lie there too.
  const pictureFolders = new Set<string>();
  for (const { picture, namesakes } of drawn) {
    // One file of a COCO set speaks for the rest.
    const path = namesakes.find((name) => listed.has(name));
    if (!path || pictureFolders.has(dirname(path)) || isOwnMask(path)) continue;
    if (path === picture || hasManyShades(path)) pictureFolders.add(dirname(path));
  }
  return files.filter(
    ({ path }) => !imagePaths.has(resolve(path)) && (!pictureFolders.has(dirname(path)) || isOwnMask(path)),
  );
}

export function isOwnMask(path: string): boolean {
  const survey = surveyPng(path);
  return survey !== undefined && isOurs(survey);
}

function hasManyShades(path: string): boolean {
  const survey = surveyPng(path);
  return survey === undefined || new Set(survey.paints.values()).size > HIGHEST_LIKELY_INDEX;
}

function surveyPng(path: string): Survey | undefined {
  return /\.png$/i.test(path) && existsSync(path)
    ? packIfLabels({ bytes: readBytes(path) })?.survey
    : undefined;
}
