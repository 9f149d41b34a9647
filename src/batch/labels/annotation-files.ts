import { existsSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { InputError } from "../../core/input-error.js";
import { type Annotations, parseAnnotations } from "../../labels/index.js";
import { packLabels } from "../../labels/packed-labels.js";
import { isOurs } from "../../labels/survey.js";
import { readBytes } from "../file-pieces.js";
import { withoutExtension } from "../inputs/input-names.js";
import type { ListedFile } from "./list-files.js";
import type { NamedLabel } from "./match-labels.js";

/** An annotation file without its shapes. */
export interface AnnotationSurvey extends Annotations {
  readonly labels: readonly NamedLabel[];
  /** LabelMe saves beside the pictures that were drawn on. Only the studio's PNGs there are labels. */
  readonly pictureFolder?: string;
}

export function surveyAnnotations({ path, file }: ListedFile, mayBeOtherJson: boolean): AnnotationSurvey[] {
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
function nameCocoImages({ path, file }: ListedFile, pictures: readonly string[]): NamedLabel[] {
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

export function isOwnMask(path: string): boolean {
  try {
    return isOurs(packLabels(readBytes(path)).survey);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
