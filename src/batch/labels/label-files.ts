import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../core/input-error.js";
import { parseClassList } from "../../labels/class-list.js";
import { annotationClasses, type Legend } from "../../labels/index.js";
import { decideLegend } from "../../labels/legend.js";
import { distinctSurveys, type Survey } from "../../labels/survey.js";
import { atFile } from "../file-errors.js";
import { readBytes } from "../file-pieces.js";
import { type InputFile, withoutExtension } from "../inputs/input-names.js";
import { masksIn } from "../inputs/own-results.js";
import { indexBy } from "../lists/index-by.js";
import { LazyList } from "../lists/lazy-list.js";
import { CLASSES_FILE } from "../results/result-layout.js";
import { type AnnotationSurvey, isOwnMask, surveyAnnotations } from "./annotation-files.js";
import { type ListedFile, listFiles } from "./list-files.js";
import { type LabelMatches, matchLabels, type NamedLabel } from "./match-labels.js";
import { decodePngs } from "./read-labels.js";

/** Which label is whose. The classes are not yet known, since they depend on what is in all the PNGs. */
export interface LocatedLabels extends LabelMatches {
  readonly pngs: LazyList<string>;
  readonly hasPolygons: boolean;
  legendFrom(surveysOfPngs: readonly Survey[]): Legend;
}

export interface LabelIndex extends LocatedLabels {
  /** The folder's classes, and how its PNGs show them. */
  readonly legend: Legend;
}

/** `locateLabels`, and their classes too. */
export function findLabels(inputs: LazyList<InputFile>, given: string): LabelIndex {
  const located = locateLabels(inputs, given);
  const surveys = distinctSurveys();
  for (const { labels } of decodePngs(located.pngs)) surveys.add(labels.survey);
  return { ...located, legend: located.legendFrom(surveys.all()) };
}

/**
 * Finds the labels of these inputs in a folder of PNG, LabelMe and COCO files, or in one COCO file.
 * One PNG or LabelMe file, named outright, is the mask of every frame.
 */
export function locateLabels(
  inputs: LazyList<InputFile>,
  given: string,
  { inputsMayBeLabels = false } = {},
): LocatedLabels {
  const place = masksIn(given);
  const isFolder = atFile(place, () => statSync(place).isDirectory());
  const files = isFolder
    ? listFiles(place, /\.(png|json)$/i)
    : LazyList.of([{ path: place, file: basename(place) }]);
  const drawn = [...files.filter(isJson)].flatMap((file) => surveyAnnotations(file, isFolder));
  const pngs = paintedAmong(files, drawn, isFolder && !inputsMayBeLabels ? inputs : LazyList.of([]));
  const labels = LazyList.concat([
    pngs.map(({ path, file }): NamedLabel => ({ label: { path }, names: [withoutExtension(file)] })),
    LazyList.of(drawn.flatMap((file) => file.labels)),
  ]);
  return {
    ...(isFolder || drawn[0]?.format === "coco" ? matchLabels(inputs, labels) : oneForAll(labels.at(0))),
    pngs: pngs.map(({ path }) => path),
    hasPolygons: drawn.length > 0,
    legendFrom(surveys) {
      const painted = folderLegend(surveys, join(isFolder ? place : dirname(place), CLASSES_FILE));
      return { ...painted, classes: annotationClasses(drawn, painted.classes) };
    },
  };
}

/** The PNGs that are labels: neither images, nor the pictures that polygons were drawn on. */
function paintedAmong(
  files: LazyList<ListedFile>,
  drawn: readonly AnnotationSurvey[],
  images: LazyList<InputFile>,
) {
  const pictureFolders = new Set(drawn.map(({ pictureFolder }) => pictureFolder));
  const isImage = isAmong(images);
  return files.filter(
    (file) =>
      !isJson(file) &&
      !isImage(file.path) &&
      (!pictureFolders.has(dirname(file.path)) || isOwnMask(file.path)),
  );
}

function oneForAll({ label }: NamedLabel): LabelMatches {
  return { unmatched: LazyList.of([]), labelOf: () => label, labelsOf: () => [[undefined, label]] };
}

/** Refuses labels of which none belongs to an input. */
export function checkSomeLabels(
  index: LabelMatches,
  inputs: LazyList<InputFile>,
  place: string,
  hint = "",
): void {
  for (const input of inputs) for (const _ of index.labelsOf(input)) return;
  throw new InputError("no-labels", {
    at: { file: place },
    problem: whyNoLabels(index, inputs, place),
    remedy: `Save the labels of ${inputs.at(0).file} here as ${inputs.at(0).stem}.png, or paint them with \`thermologit studio\`.${hint}`,
  });
}

function whyNoLabels({ unmatched }: LabelMatches, inputs: LazyList<InputFile>, place: string): string {
  if (unmatched.length > 0) return `no label here is named after an image (one is "${unmatched.at(0)}")`;
  const isImage = isAmong(inputs);
  const others = statSync(place).isDirectory()
    ? listFiles(place, /\.(jpe?g|tiff?|bmp|gif|webp)$/i)
    : undefined;
  const other = others?.find(({ path }) => !isImage(path));
  return other ? `masks must be PNG files, and "${other.file}" is not one` : "there are no labels here";
}

/** Works out the classes of a folder's PNGs. `fallback` stands in for a missing `classes.txt`. */
export function folderLegend(surveys: readonly Survey[], classesFile: string, fallback = ""): Legend {
  return decideLegend(surveys, parseClassList(existsSync(classesFile) ? readBytes(classesFile) : fallback));
}

function isAmong(inputs: LazyList<InputFile>): (path: string) => boolean {
  const withPath = indexBy(inputs, ({ path }) => resolve(path));
  return (path) => !withPath(resolve(path)).next().done;
}

function isJson({ file }: ListedFile): boolean {
  return /\.json$/i.test(file);
}
