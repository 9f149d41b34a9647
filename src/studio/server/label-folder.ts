import { existsSync, rmSync } from "node:fs";
import { extname, join, relative } from "node:path";
import { writeAtomically } from "../../batch/files/atomic-file.js";
import { atFile } from "../../batch/files/file-errors.js";
import { readBytes } from "../../batch/files/read-file.js";
import { fileVersion, stampOf } from "../../batch/files/stamps.js";
import {
  findLabels,
  type LabelFile,
  type LabelIndex,
  listLabelFiles,
  readLabels,
} from "../../batch/labels/index.js";
import { CLASSES_FILE } from "../../batch/results/result-layout.js";
import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import {
  BACKGROUND,
  type ClassNames,
  encodeLabels,
  formatClassNames,
  type Grid,
  greyLevel,
  type LabelMap,
  type Legend,
  labelLegend,
  UNLABELLED,
} from "../../labels/index.js";
import { confined } from "./files.js";
import type { Images } from "./images.js";

const FIRST_LEGEND: Legend = { ...labelLegend([]), classes: [BACKGROUND, "region"] };
/** Hidden, so that nothing takes what it holds for labels. */
const ORIGINALS = ".originals";

/** The files of `DIR/labels`. What another program wrote there is never replaced before a copy is safe. */
export class LabelFolder {
  readonly path: string;
  readonly #classesPath: string;
  legend = FIRST_LEGEND;
  /** The files' versions as they were surveyed, or as the studio has written them since. */
  #versions = new Map<string, string>();
  /** Present if there are LabelMe or COCO files: the classes that they name. The studio never changes such files. */
  #drawnClasses?: readonly string[];

  constructor(private readonly images: Images) {
    this.path = join(images.root, "labels");
    this.#classesPath = join(this.path, CLASSES_FILE);
  }

  /** Whether something else has changed `classes.txt` or this file. */
  hasChanged(path = this.#classesPath): boolean {
    return [path, this.#classesPath].some((it) => fileVersion(it) !== (this.#versions.get(it) ?? ""));
  }

  /** Whether something else has added, changed or removed any file. */
  anyHasChanged(): boolean {
    const paths = new Set([...this.#versions.keys(), ...listLabelFiles(this.images.inputs, this.path)]);
    return [...paths].some((path) => fileVersion(path) !== (this.#versions.get(path) ?? ""));
  }

  async survey(): Promise<LabelIndex> {
    const { inputs, root } = this.images;
    this.#versions = new Map(listLabelFiles(inputs, this.path).map((path) => [path, fileVersion(path)]));
    confined(this.#classesPath, root);
    const index = await findLabels(inputs, this.path);
    const files = inputs.flatMap((input) => index.labelsOf(input).map(([, file]) => file));
    const isInUse = existsSync(this.#classesPath) || files.length + index.unmatched.length > 0;
    this.legend = isInUse ? index.legend : FIRST_LEGEND;
    const hasShapes = index.drawnClasses.length > 0 || files.some(({ image }) => image !== undefined);
    this.#drawnClasses = hasShapes ? index.drawnClasses : undefined;
    return index;
  }

  read(file: LabelFile, grid: Grid): Promise<LabelMap> {
    confined(file.path, this.images.root);
    return readLabels(file, this.legend, grid);
  }

  /** `before` is what the file holds now, if there is one. */
  write(path: string, before: LabelMap, after: LabelMap): void {
    // First, so that the other files' colours are tied to their classes before the folder changes.
    this.writeClasses(this.legend.classes);
    this.#keepOriginal(confined(path, this.images.root), encodeLabels(before));
    // An empty PNG is needed only to hide the shapes that it has replaced.
    if (this.#drawnClasses || after.indexes.some((index) => index !== UNLABELLED))
      writeAtomically(path, encodeLabels(after));
    else atFile(path, () => rmSync(path, { force: true }));
    this.#versions.set(path, fileVersion(path));
  }

  writeClasses(classes: ClassNames): void {
    const path = confined(this.#classesPath, this.images.root);
    if (classes === this.legend.classes && existsSync(path) && !this.legend.paints.some(Boolean)) return;
    this.#checkShapesKeepTheirClasses(classes);
    const text = this.#formatClasses(classes);
    if (!holds(path, text)) {
      this.#keepOriginal(path, this.#formatClasses(this.legend.classes));
      writeAtomically(path, text);
    }
    this.legend = { ...this.legend, classes };
    this.#versions.set(path, fileVersion(path));
  }

  /** Shapes know their classes by name, and all that they do not cover is background. */
  #checkShapesKeepTheirClasses(classes: ClassNames): void {
    const needed = this.#drawnClasses ? [BACKGROUND, ...this.#drawnClasses] : [];
    const lost = this.legend.classes.find((name, index) => needed.includes(name) && classes[index] !== name);
    if (lost === undefined) return;
    throw new InputError("bad-class-names", {
      problem: `this folder's LabelMe or COCO files know this class as ${quote(lost)}`,
      remedy:
        lost === BACKGROUND
          ? "In them, it is all that no shape covers. Add a class instead."
          : "Rename it both in those files and in labels/classes.txt.",
    });
  }

  #formatClasses(classes: ClassNames): Uint8Array {
    const ignored = Object.entries(this.legend.classOfPaint).filter(([, index]) => index === UNLABELLED);
    const lines = ignored.map(([paint]) => `${greyLevel(paint)} ignore\n`);
    return Buffer.from(formatClassNames(classes, this.legend.paints) + lines.join(""));
  }

  /** `ours` is the file as the studio would have written it. */
  #keepOriginal(path: string, ours: Uint8Array): void {
    if (!existsSync(path) || holds(path, ours)) return;
    const bytes = readBytes(path);
    const copy = join(this.path, ORIGINALS, relative(this.path, path));
    const free = existsSync(copy) && !holds(copy, bytes) ? `${copy}.${stampOf(bytes)}${extname(path)}` : copy;
    writeAtomically(confined(free, this.images.root), bytes);
  }
}

function holds(path: string, bytes: Uint8Array): boolean {
  return existsSync(path) && Buffer.compare(readBytes(path), bytes) === 0;
}
