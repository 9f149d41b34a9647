import { posix } from "node:path";
import { evenlySpaced } from "../core/evenly-spaced.js";
import { InputError } from "../core/input-error.js";
import type { ClassNames } from "../labels/index.js";
import type { Backbone } from "../pretrained/index.js";
import {
  type Example,
  type Segmenter,
  type TrainOptions,
  trainWithBackbone,
  type Unlabelled,
} from "../segment/index.js";
import type { ReadOptions, Recording } from "../thermal/index.js";
import type { InputFile } from "./inputs/input-names.js";
import { openInput } from "./inputs/open-input.js";
import { findLabels, type LabelFile, readLabels } from "./labels/index.js";

export interface LoadedExample extends Example {
  /** The label file's path, for messages. */
  readonly name: string;
  readonly input: InputFile;
  /** The frame's number in its file. */
  readonly index: number;
  readonly isVideo: boolean;
}

export interface LoadedExamples {
  readonly examples: LoadedExample[];
  readonly classes: ClassNames;
  /** The names of labels that belong to no input. */
  readonly unmatched: readonly string[];
  /** What the user should know of the labels and the images, as sentences. */
  readonly notes: string[];
}

export interface LoadOptions {
  readonly read?: ReadOptions;
  /** Whether the numbers in a label PNG are objects of one class. */
  readonly instances?: boolean;
  /** Hears of each bad image or label, and the others are loaded. Without it, the first one is thrown. */
  readonly onError?: (error: InputError, input: InputFile) => void;
}

export interface FileTrainOptions extends Pick<TrainOptions, "quick" | "seed" | "onProgress"> {
  /** `teacher` uses the backbone in training only, and `none` never loads it. Default `auto`. */
  readonly backbone?: "auto" | "teacher" | "none";
  /** The folder of weights. They are never downloaded here: without them, training goes on with no backbone. */
  readonly models?: string;
  readonly read?: ReadOptions;
  readonly onNote?: (note: string) => void;
}

const MOST_UNLABELLED = 40;
/** A larger image is a mosaic, and not a frame like the labelled ones. */
const MOST_UNLABELLED_PIXELS = 4e6;

/** Reads every frame that has labels, with its labels. Other inputs are not opened. */
export async function loadExamples(
  inputs: readonly InputFile[],
  labelsPath: string,
  { read, instances, onError }: LoadOptions = {},
): Promise<LoadedExamples> {
  const found = await findLabels(inputs, labelsPath, { instances, required: !onError });
  const examples: LoadedExample[] = [];
  const notes = [...found.notes];
  for (const input of inputs) {
    let recording: Recording | undefined;
    for (const [index, label] of found.labelsOf(input)) {
      try {
        if (!recording) {
          recording = await openInput(input, read);
          notes.push(...recording.warnings.map((warning) => `${input.path}: ${warning}`));
        }
        const isVideo = recording.frames > 1;
        if (index === undefined && isVideo) throw frameUnknown(label, input, recording);
        const labels = await readLabels(label, found.legend, recording);
        const frame = await recording.frame(index);
        examples.push({ name: label.path, input, index: index ?? 0, isVideo, frame, labels });
      } catch (error) {
        if (!onError || !(error instanceof InputError)) throw error;
        onError(error, input);
      }
    }
  }
  return {
    examples: grouped(examples),
    classes: found.legend.classes,
    unmatched: [...found.unmatched],
    notes,
  };
}

/** By video and folder if the examples come from several, and otherwise by capture day. */
function grouped(examples: readonly LoadedExample[]): LoadedExample[] {
  const places = examples.map(({ input, isVideo }) => (isVideo ? input.file : posix.dirname(input.file)));
  const days = examples.map(({ frame }) => frame.time?.slice(0, "YYYY-MM-DD".length));
  const groups = new Set(places).size > 1 ? places : days;
  return examples.map((example, i) => ({ ...example, group: groups[i] }));
}

/** Trains on loaded examples, and on a sample of the inputs' other frames. */
export async function trainFromFiles(
  inputs: readonly InputFile[],
  { examples, classes }: Pick<LoadedExamples, "examples" | "classes">,
  options: FileTrainOptions = {},
): Promise<Segmenter> {
  const { quick, seed, onProgress } = options;
  const unlabelled = await readUnlabelled(inputs, examples, options.read);
  const backbone = options.backbone === "none" ? undefined : await backboneIfPresent(options);
  try {
    const teacherOnly = options.backbone === "teacher";
    return await trainWithBackbone(backbone, examples, {
      classes,
      quick,
      seed,
      onProgress,
      unlabelled,
      teacherOnly,
    });
  } finally {
    await backbone?.release();
  }
}

async function backboneIfPresent({ models, onNote }: FileTrainOptions): Promise<Backbone | undefined> {
  const { hasWeights, openBackbone } = await import("./weights/index.js");
  if (hasWeights("backbone", { models })) return openBackbone({ models });
  onNote?.("Training goes on without the backbone, since its weights are not here.");
  return undefined;
}

/** Frames without labels, spread evenly over the inputs. One that cannot be read is left for `segment` to report. */
async function readUnlabelled(
  inputs: readonly InputFile[],
  examples: readonly LoadedExample[],
  read?: ReadOptions,
): Promise<Unlabelled[]> {
  const labelled = new Set(examples.map(({ input, index }) => `${index} ${input.path}`));
  const stills = new Set(examples.flatMap(({ input, isVideo }) => (isVideo ? [] : [input.path])));
  const chosen = evenlySpaced(
    inputs.filter(({ path }) => !stills.has(path)),
    MOST_UNLABELLED,
  );
  const frames: Unlabelled[] = [];
  for (const input of chosen) {
    try {
      const recording = await openInput(input, read);
      if (recording.width * recording.height > MOST_UNLABELLED_PIXELS) continue;
      const free = [...Array(recording.frames).keys()].filter(
        (index) => !labelled.has(`${index} ${input.path}`),
      );
      for (const index of evenlySpaced(free, MOST_UNLABELLED / chosen.length))
        frames.push({ frame: await recording.frame(index) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return frames;
}

function frameUnknown(label: LabelFile, input: InputFile, { frames }: Recording): InputError {
  return new InputError("ambiguous-label", {
    at: { file: label.path },
    problem: `${input.file} has ${frames} frames, and these labels do not say which one they were drawn on`,
    remedy: `Name them after the frame, counted from 0, such as ${input.stem}/000000.png.`,
  });
}
