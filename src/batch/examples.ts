import { InputError } from "../core/input-error.js";
import type { ClassNames, LabelMap } from "../labels/index.js";
import type { Frame, ReadOptions, Recording } from "../thermal/index.js";
import { openThermalFile } from "./file-source.js";
import type { InputFile } from "./inputs/input-names.js";
import { checkSomeLabels, findLabels } from "./labels/label-files.js";
import type { LabelFile } from "./labels/match-labels.js";
import { readLabels } from "./labels/read-labels.js";
import type { LazyList } from "./lists/lazy-list.js";

export interface LoadedExample {
  /** The label file's path, for messages. */
  readonly name: string;
  readonly input: InputFile;
  /** The frame's number in its file. */
  readonly index: number;
  readonly frame: Frame;
  readonly labels: LabelMap;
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
  /** Hears of each bad image or label, and the others are loaded. Without it, the first one is thrown. */
  readonly onError?: (error: InputError, input: InputFile) => void;
}

/** Reads every frame that has labels, with its labels. Other inputs are not opened. */
export async function loadExamples(
  inputs: LazyList<InputFile>,
  labelsPath: string,
  { read, onError }: LoadOptions = {},
): Promise<LoadedExamples> {
  const found = findLabels(inputs, labelsPath);
  if (!onError) checkSomeLabels(found, inputs, labelsPath);
  const examples: LoadedExample[] = [];
  const notes = [...found.legend.notes];
  for (const input of inputs) {
    let recording: Recording | undefined;
    for (const [index, label] of found.labelsOf(input)) {
      try {
        if (!recording) {
          recording = await openThermalFile(input.path, read);
          notes.push(...recording.warnings.map((warning) => `${input.path}: ${warning}`));
        }
        if (index === undefined && recording.frames > 1) throw frameUnknown(label, input, recording);
        const labels = readLabels(label, found.legend, recording);
        const frame = await recording.frame(index);
        examples.push({ name: label.path, input, index: index ?? 0, frame, labels });
      } catch (error) {
        if (!onError || !(error instanceof InputError)) throw error;
        onError(error, input);
      }
    }
  }
  return { examples, classes: found.legend.classes, unmatched: [...found.unmatched], notes };
}

function frameUnknown(label: LabelFile, input: InputFile, { frames }: Recording): InputError {
  return new InputError("ambiguous-label", {
    at: { file: label.path },
    problem: `${input.file} has ${frames} frames, and these labels do not say which one they were drawn on`,
    remedy: `Name them after the frame, counted from 0, such as ${input.stem}/000000.png.`,
  });
}
