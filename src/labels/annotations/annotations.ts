import { ensureString } from "ensure-string";
import { InputError } from "../../core/input-error.js";
import { HIGHEST_LIKELY_INDEX } from "../class-list.js";
import { completeClassNames, meansBackground, meansUnlabelled } from "../class-names.js";
import { checkSameSize, type Size } from "../grid.js";
import { BACKGROUND, type ClassNames, type LabelMap, UNLABELLED } from "../label-map.js";
import { badAnnotations } from "./checks.js";
import { readCoco } from "./coco.js";
import { readLabelMe } from "./labelme.js";
import type { AnnotatedImage, Annotations } from "./shapes.js";

/** Reads a LabelMe or a COCO file. Other JSON is refused with the code `not-annotations`. */
export function parseAnnotations(contents: string | Uint8Array, name?: string): Annotations {
  let json: unknown;
  try {
    json = JSON.parse(ensureString(contents).trim());
  } catch (error) {
    throw badAnnotations("this is not complete JSON", name, error);
  }
  const has = (key: string) => typeof json === "object" && json !== null && key in json;
  if (has("shapes")) return readLabelMe(json, name);
  if (has("annotations") && has("images")) return readCoco(json, name);
  throw new InputError("not-annotations", {
    at: { file: name },
    problem: "this JSON has neither LabelMe's shapes nor COCO's images and annotations",
    remedy: "Export the labels as LabelMe, as COCO or as PNG masks.",
  });
}

/**
 * Numbers the classes of all annotation files of a folder. Those in `known` keep their numbers. Others keep their
 * COCO ids where these are free, and else take the free numbers in order of id, then of name.
 */
export function annotationClasses(files: Iterable<Annotations>, known: ClassNames = []): ClassNames {
  const defaults = completeClassNames([], known.length);
  const names = known.map((name, index) => (name === defaults[index] ? undefined : name));
  const listed = [...files].flatMap(({ classes }) => classes).filter(({ name }) => !hasFixedIndex(name));
  const keepIds = listed.every(({ id = 0 }) => id >= 1 && id <= HIGHEST_LIKELY_INDEX);
  listed.sort((a, b) => (a.id ?? 0) - (b.id ?? 0) || a.name.localeCompare(b.name, "en", { numeric: true }));
  for (const { name, id = 1 } of listed) {
    if (names.includes(name)) continue;
    let index = Number(/^class ([1-9]\d?)$/.exec(name)?.[1] ?? (keepIds ? id : 1));
    while (names[index] !== undefined) index++;
    if (index >= UNLABELLED) throw badAnnotations(`there are more than ${UNLABELLED - 1} classes`);
    names[index] = name;
  }
  return completeClassNames(names, known.length);
}

export interface DrawOptions {
  readonly classes: ClassNames;
  /** The frame that the labels are for. Annotations drawn at another size are refused. */
  readonly grid: Size;
  /** The annotation file's name, for messages. */
  readonly name?: string;
}

/** What no shape covers is background or, where class 0 is something else, unlabelled. */
export function drawAnnotations(image: AnnotatedImage, { classes, grid, name }: DrawOptions): LabelMap {
  checkSameSize(image, grid, name && image.file ? `${name} (${image.file})` : name);
  const indexes = new Uint8Array(grid.width * grid.height).fill(classes[0] === BACKGROUND ? 0 : UNLABELLED);
  const map = { width: grid.width, height: grid.height, indexes };
  for (const shape of image.shapes) {
    if (classes.includes(shape.class)) shape.draw(map, classes.indexOf(shape.class));
    else if (meansBackground(shape.class) && classes[0] === BACKGROUND) shape.draw(map, 0);
    else if (hasFixedIndex(shape.class)) shape.draw(map, UNLABELLED);
    else throw badAnnotations(`${JSON.stringify(shape.class)} is not one of the classes`, name);
  }
  return map;
}

function hasFixedIndex(name: string): boolean {
  return meansBackground(name) || meansUnlabelled(name);
}
