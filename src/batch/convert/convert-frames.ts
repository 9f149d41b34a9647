import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/input-error.js";
import { type FrameOptions, renderFrame } from "../../plot/overlay/render.js";
import {
  encodeFrameTiff,
  type Frame,
  factsOf,
  type ReadOptions,
  type Recording,
  type RecordingFacts,
} from "../../thermal/index.js";
import { formatMatrix } from "../../thermal/matrix/format-matrix.js";
import { unitNote } from "../../thermal/units.js";
import type { Contents, Piece } from "../files/atomic-file.js";
import { type Fault, faultUnlessFatal } from "../files/file-errors.js";
import { type OutputFolder, writeInto } from "../files/output-folder.js";
import { frameName, type InputFile } from "../inputs/input-names.js";
import { recordingOpener } from "../inputs/open-input.js";

export interface ConvertSetup {
  readonly to: "csv" | "tiff" | "png" | "photo";
  readonly read?: ReadOptions;
  readonly picture?: FrameOptions;
  readonly folder: OutputFolder;
  /** With links resolved. */
  readonly inputPaths: ReadonlySet<string>;
}

export interface ConvertTask {
  readonly input: InputFile;
  readonly frames: readonly number[];
}

export interface ConvertOutcome {
  /** How many frames of the file there are to convert. Default 1. */
  readonly frames?: number;
  readonly facts?: RecordingFacts;
  /** The file's name among the outputs, once any of its frames is written. */
  readonly output?: string;
  /** One for each frame of the task. A video without a clock has seconds for its time. */
  readonly results: readonly { readonly time?: string | number; readonly fault?: Fault }[];
}

/** Gives the function that converts some frames of a file. A frame's fault is a part of its answer. */
export function frameConverter(setup: ConvertSetup): (task: ConvertTask) => Promise<ConvertOutcome> {
  const { to, folder, inputPaths } = setup;
  const open = recordingOpener(setup.read);

  function write(name: string, contents: Contents): string {
    const path = join(folder.path, name);
    if (existsSync(path) && inputPaths.has(realpathSync.native(path))) {
      throw new InputError("output-is-input", {
        at: { file: path },
        problem: "this is an input, and would be overwritten",
        remedy: "Choose another folder for `out`.",
      });
    }
    writeInto(folder, name, contents);
    return name;
  }

  async function convert({ path, stem }: InputFile, recording: Recording, index: number) {
    let frame: Frame | undefined;
    try {
      frame = await recording.frame(index);
      write(`${frameName(stem, index, recording.frames)}.${to}`, encode(setup, frame, recording));
      return { time: frame.time ?? frame.seconds };
    } catch (error) {
      return { time: frame?.time, fault: faultUnlessFatal(error, path) };
    }
  }

  return async ({ input, frames }) => {
    const recording = await open(input);
    const facts = factsOf(recording);
    if (to === "photo") {
      const { bytes, extension } = await photoOf(recording, input.path);
      return { facts, output: write(`${input.stem}.${extension}`, bytes), results: [{}] };
    }
    const results = [];
    for (const index of frames) results.push(await convert(input, recording, index));
    const output = results.some(({ fault }) => !fault) ? `${input.stem}.${to}` : undefined;
    return { frames: recording.frames, facts, output, results };
  };
}

function photoOf({ photo }: Recording, file: string) {
  if (photo) return photo();
  throw new InputError("no-photo", {
    at: { file },
    problem: "it holds no visible photo",
    remedy: "Look for one beside it: many cameras save the photo as a file of its own.",
  });
}

/** CSV and TIFF say when their numbers are not plain degrees, so that nobody reads them back as such. */
function* encode({ to, picture }: ConvertSetup, frame: Frame, recording: Recording): Generator<Piece> {
  const { basis } = recording;
  if (to === "png") yield renderFrame(frame, { ...picture, basis });
  else if (to === "tiff") yield encodeFrameTiff(frame, recording);
  else {
    if (basis ? basis === "estimated" : !recording.lacksUnit) yield `# ${unitNote(basis)}\n`;
    yield* formatMatrix(frame);
  }
}
