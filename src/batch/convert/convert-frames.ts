import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/input-error.js";
import { type FrameOptions, renderFrame } from "../../plot/overlay/render.js";
import type { Frame } from "../../thermal/frame.js";
import { formatMatrix } from "../../thermal/matrix/format-matrix.js";
import type { ReadOptions } from "../../thermal/read-options.js";
import { factsOf, type Recording, type RecordingFacts } from "../../thermal/recording.js";
import { encodeFrameTiff } from "../../thermal/tiff/encode-tiff.js";
import { unitNote } from "../../thermal/units.js";
import type { Piece } from "../atomic-file.js";
import { recordingOpener } from "../file-source.js";
import { frameName, type InputFile } from "../inputs/input-names.js";
import { type OutputFolder, writeInto } from "../output-folder.js";
import { hasStamp, stampOf } from "../stamps.js";
import { type Fault, faultOf } from "../threads/faults.js";

export interface ConvertSetup {
  readonly to: "csv" | "tiff" | "png";
  readonly read?: ReadOptions;
  readonly picture?: FrameOptions;
  readonly folder: OutputFolder;
  /** Sorted stamps of the inputs' real paths. */
  readonly inputPaths: Float64Array;
}

export interface ConvertTask {
  readonly input: InputFile;
  readonly frames: readonly number[];
}

export interface ConvertOutcome {
  /** These two are absent if the file could not be opened. */
  readonly frames?: number;
  readonly facts?: RecordingFacts;
  /** One for each frame of the task. */
  readonly results: readonly { readonly time?: string; readonly fault?: Fault }[];
}

/** Gives the function that converts some frames of a file. It answers with faults instead of throwing. */
export function frameConverter(setup: ConvertSetup): (task: ConvertTask) => Promise<ConvertOutcome> {
  const open = recordingOpener(setup.read);

  async function convert({ path, stem }: InputFile, recording: Recording, index: number) {
    const name = `${frameName(stem, index, recording.frames)}.${setup.to}`;
    let frame: Frame | undefined;
    try {
      frame = await recording.frame(index);
      checkIsNoInput(join(setup.folder.path, name), setup.inputPaths);
      writeInto(setup.folder, name, encode(setup, frame, recording));
      return { time: frame.time };
    } catch (error) {
      return { time: frame?.time, fault: faultOf(error, path) };
    }
  }

  return async ({ input, frames }) => {
    try {
      const recording = await open(input.path);
      const results = [];
      for (const index of frames) results.push(await convert(input, recording, index));
      const facts = factsOf(recording);
      return { frames: recording.frames, facts, results };
    } catch (error) {
      return { results: frames.map(() => ({ fault: faultOf(error, input.path) })) };
    }
  };
}

/** CSV and TIFF say when their numbers are not plain degrees, so that nobody reads them back as such. */
function* encode({ to, picture }: ConvertSetup, frame: Frame, recording: Recording): Generator<Piece> {
  const { basis } = recording;
  if (to === "png") yield renderFrame(frame, { ...picture, basis });
  else if (to === "tiff") yield encodeFrameTiff(frame, recording);
  else {
    if (!basis || basis === "estimated") yield `# ${unitNote(basis)}\n`;
    yield* formatMatrix(frame);
  }
}

function checkIsNoInput(path: string, inputPaths: Float64Array): void {
  if (!existsSync(path) || !hasStamp(inputPaths, stampOf(realpathSync.native(path)))) return;
  throw new InputError("output-is-input", {
    at: { file: path },
    problem: "this is an input, and would be overwritten",
    remedy: "Choose another folder for --out.",
  });
}
