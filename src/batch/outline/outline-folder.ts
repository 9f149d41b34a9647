import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/input-error.js";
import { counted } from "../../core/wording.js";
import {
  annotationClasses,
  type ClassNames,
  encodeInstances,
  encodeLabels,
  formatClassNames,
  type LabelMap,
  parseClassNames,
} from "../../labels/index.js";
import type { Outliner } from "../../pretrained/index.js";
import type { ReadOptions } from "../../thermal/index.js";
import { faultUnlessFatal } from "../files/file-errors.js";
import { openOutputFolder, writeInto } from "../files/output-folder.js";
import { readBytes } from "../files/read-file.js";
import { frameName, type InputFile } from "../inputs/input-names.js";
import { recordingOpener } from "../inputs/open-input.js";
import { findRois, type LabelFile, readAnnotations, readShapes } from "../labels/index.js";
import { describeProblem, type Problem, problemsOf } from "../results/problems.js";
import { outlineFrame } from "./outline-frame.js";

export interface OutlineFolderOptions {
  /** A folder of LabelMe files, or one LabelMe or COCO file. */
  readonly prompts: string;
  readonly out: string;
  /** Gives the network. It is called only once the prompts and the output are known to be usable. */
  readonly outliner: () => Promise<Outliner>;
  /** Number the objects, for `train` with the same option, instead of writing classes. Default false. */
  readonly instances?: boolean;
  readonly read?: ReadOptions;
  readonly signal?: AbortSignal;
  readonly onProgress?: (fraction: number) => void;
}

export interface OutlineSummary {
  readonly classes: ClassNames;
  readonly images: number;
  readonly objects: number;
  /** The images that have no prompts, and so get no labels. */
  readonly unprompted: readonly string[];
  /** The names of prompts that belong to no image. */
  readonly unmatched: readonly string[];
  readonly problems: readonly Problem[];
}

interface Job {
  readonly input: InputFile;
  readonly frame: number;
  readonly label: LabelFile;
}

/** Turns each image's boxes and points into `out/STEM.png`. An image that fails stops no other. */
export async function outlineFolder(
  inputs: readonly InputFile[],
  options: OutlineFolderOptions,
): Promise<OutlineSummary> {
  const { out, instances, signal, onProgress } = options;
  const matches = findRois(inputs, options.prompts);
  // Prompts for a whole video were drawn on its first frame.
  const jobs = inputs.flatMap((input) =>
    matches.labelsOf(input).map(([frame = 0, label]) => ({ input, frame, label })),
  );
  const classes = classesOf(jobs, options);
  const folder = openOutputFolder(out);
  writeInto(folder, "classes.txt", formatClassNames(classes));
  const outliner = await options.outliner();
  const open = recordingOpener(options.read);

  const problems: Problem[] = [];
  let images = 0;
  let objects = 0;
  for (const [done, { input, frame, label }] of jobs.entries()) {
    onProgress?.(done / jobs.length);
    try {
      const recording = await open(input);
      const shapes = readShapes(label, recording);
      const outlined = await outlineFrame(outliner, await recording.frame(frame), shapes, {
        classes,
        signal,
      });
      writeInto(
        folder,
        `${frameName(input.stem, frame, recording.frames)}.png`,
        encode(outlined.labels, instances),
      );
      images++;
      objects += outlined.objects;
      if (outlined.doubtful > 0) problems.push({ file: input.file, kind: "warning", reason: DOUBT });
    } catch (error) {
      signal?.throwIfAborted();
      problems.push(...problemsOf(describeProblem(faultUnlessFatal(error, input.path), input, frame)));
    }
  }
  const unprompted = inputs.filter((input) => matches.labelsOf(input).length === 0).map(({ file }) => file);
  return { classes, images, objects, unprompted, unmatched: matches.unmatched, problems };
}

const DOUBT = "An outline is doubtful. Look at it, and add a point or draw the box closer.";

/** Classes that the output folder has already keep their numbers, since its other labels use them. */
function classesOf(jobs: readonly Job[], { prompts, out, instances }: OutlineFolderOptions): ClassNames {
  const paths = new Set(
    jobs.filter(({ label }) => !label.fault && label.image !== undefined).map(({ label }) => label.path),
  );
  if (paths.size === 0 && !jobs.some(({ label }) => label.fault)) {
    throw new InputError("no-prompts", {
      at: { file: prompts },
      problem: "there are no LabelMe or COCO shapes here for any of the images",
      remedy: "Draw a rectangle around each object in LabelMe, and save it under the image's name.",
    });
  }
  const list = join(out, "classes.txt");
  const known = existsSync(list) ? parseClassNames(readBytes(list), list) : [];
  const classes = annotationClasses(
    Array.from(paths, (path) => ({ classes: readAnnotations(path).classes })),
    known,
  );
  if (!instances || classes.length === 2) return classes;
  throw new InputError("bad-option", {
    at: { file: prompts },
    problem: `numbered objects are of one class, and here are ${counted(classes.length - 1, "class", "classes")}`,
    remedy: "Leave out `instances`.",
  });
}

function encode(labels: LabelMap, instances?: boolean): Uint8Array {
  return instances && labels.objects
    ? encodeInstances({ ...labels, objects: labels.objects })
    : encodeLabels(labels);
}
