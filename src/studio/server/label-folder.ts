import { existsSync, rmSync } from "node:fs";
import { extname, join, relative } from "node:path";
import { writeAtomically } from "../../batch/atomic-file.js";
import { atFile, errorCode } from "../../batch/file-errors.js";
import { readBytes } from "../../batch/file-pieces.js";
import type { InputFile } from "../../batch/inputs/input-names.js";
import { findLabels, type LabelIndex } from "../../batch/labels/label-files.js";
import { listFiles } from "../../batch/labels/list-files.js";
import type { LabelFile } from "../../batch/labels/match-labels.js";
import { readLabels } from "../../batch/labels/read-labels.js";
import { CLASSES_FILE } from "../../batch/results/result-layout.js";
import { fileVersion, stampOf } from "../../batch/stamps.js";
import { InputError } from "../../core/input-error.js";
import {
  BACKGROUND,
  type ClassNames,
  encodeLabels,
  formatClassNames,
  type LabelMap,
  type Legend,
  labelLegend,
  parseAnnotations,
  type Size,
  UNLABELLED,
} from "../../labels/index.js";
import { greyLevel } from "../../labels/paint.js";
import { confined } from "./files.js";

const FIRST_CLASSES = [BACKGROUND, "region"];
/** Hidden, so that nothing takes what it holds for labels. */
const ORIGINALS = ".originals";

/** The files of `DIR/labels`. What another program wrote there is never replaced before a copy is safe. */
export class LabelFolder {
  readonly path: string;
  #legend: Legend = { ...labelLegend([]), classes: FIRST_CLASSES };
  #classesVersion?: string;
  /** The classes that LabelMe and COCO files name. The studio reads such files but never changes them. */
  #polygonClasses: readonly string[] = [];

  constructor(
    private readonly root: string,
    private readonly inputs: readonly InputFile[],
  ) {
    this.path = join(root, "labels");
  }

  get classes(): ClassNames {
    return this.#legend.classes;
  }

  /** True until a survey has succeeded, and again when something else changes `classes.txt`. */
  get needsSurvey(): boolean {
    return fileVersion(this.#classesPath) !== this.#classesVersion;
  }

  get #hasPolygons(): boolean {
    return this.#polygonClasses.length > 0;
  }

  get #classesPath(): string {
    return join(this.path, CLASSES_FILE);
  }

  survey(): LabelIndex | undefined {
    const version = fileVersion(confined(this.#classesPath, this.root));
    const index = existsSync(this.path) ? findLabels(this.inputs as never, this.path) : undefined;
    const labels = this.inputs.flatMap((input) => [...(index?.labelsOf(input) ?? [])]);
    if (index && (existsSync(this.#classesPath) || labels.length + index.unmatched.length > 0))
      this.#legend = index.legend;
    this.#polygonClasses = index
      ? [...listFiles(this.path, /\.json$/i)].flatMap(({ path }) => classesNamedIn(path))
      : [];
    this.#classesVersion = version;
    return index;
  }

  read(file: LabelFile, grid: Size): LabelMap {
    confined(file.path, this.root);
    return readLabels(file, this.#legend, grid);
  }

  /** `before` is what the file holds now, if there is one. */
  write(path: string, before: LabelMap, after: LabelMap): void {
    // First, so that the other files' colours are tied to their classes before the folder changes.
    this.writeClasses(this.classes);
    this.#keepOriginal(confined(path, this.root), encodeLabels(before));
    // An empty PNG is needed only to hide the polygons that it has replaced.
    if (this.#hasPolygons || after.indexes.some((index) => index !== UNLABELLED))
      writeAtomically(path, encodeLabels(after));
    else atFile(path, () => rmSync(path, { force: true }));
  }

  /** Takes back a new PNG that `train`, and the next studio, would pass over for polygons. */
  checkIsFound(path: string, input: InputFile, frame: number): void {
    if (
      !this.#hasPolygons ||
      findLabels(this.inputs as never, this.path).labelOf(input, frame)?.path === path
    )
      return;
    rmSync(path, { force: true });
    throw new InputError("labels-hidden", {
      at: { file: path },
      problem: "strokes saved here would be passed over for the LabelMe or COCO files in this folder",
      remedy: "Keep only the JSON files here, without the pictures that they were drawn on.",
    });
  }

  writeClasses(classes: ClassNames): void {
    const path = confined(this.#classesPath, this.root);
    if (classes === this.classes && existsSync(path) && !this.#legend.paints.some(Boolean)) return;
    const needed = this.#polygonClasses.find(
      (name) => this.classes.includes(name) && !classes.includes(name),
    );
    if (needed !== undefined) {
      throw new InputError("bad-class-names", {
        problem: `the LabelMe or COCO files in the labels folder know this class as "${needed}"`,
        remedy: "Change it in those files, and start the studio again.",
      });
    }
    const text = this.#formatClasses(classes);
    if (!holds(path, text)) {
      this.#keepOriginal(path, this.#formatClasses(this.classes));
      writeAtomically(path, text);
    }
    this.#legend = { ...this.#legend, classes };
    this.#classesVersion = fileVersion(path);
  }

  #formatClasses(classes: ClassNames): Uint8Array {
    const ignored = Object.entries(this.#legend.classOfPaint).filter(([, index]) => index === UNLABELLED);
    const lines = ignored.map(([paint]) => `${greyLevel(paint)} ignore\n`);
    return Buffer.from(formatClassNames(classes, this.#legend.paints) + lines.join(""));
  }

  /** `ours` is the file as the studio would have written it. */
  #keepOriginal(path: string, ours: Uint8Array): void {
    if (!existsSync(path) || holds(path, ours)) return;
    const bytes = readBytes(path);
    const copy = join(this.path, ORIGINALS, relative(this.path, path));
    const free = existsSync(copy) && !holds(copy, bytes) ? `${copy}.${stampOf(bytes)}${extname(path)}` : copy;
    writeAtomically(confined(free, this.root), bytes);
  }
}

function classesNamedIn(path: string): string[] {
  try {
    return parseAnnotations(readBytes(path), path).classes.map(({ name }) => name);
  } catch (error) {
    if (errorCode(error) === "not-annotations") return [];
    throw error;
  }
}

function holds(path: string, bytes: Uint8Array): boolean {
  return existsSync(path) && Buffer.compare(readBytes(path), bytes) === 0;
}
