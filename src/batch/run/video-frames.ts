import { extname } from "node:path";
import {
  type Frame,
  factsOf,
  type ReadOptions,
  type Recording,
  type RecordingFacts,
} from "../../thermal/index.js";
import { errorOf, type Fault, faultOf } from "../files/file-errors.js";
import type { InputFile } from "../inputs/input-names.js";
import { recordingOpener } from "../inputs/open-input.js";
import { VIDEO_EXTENSIONS } from "../video/index.js";
import { inTurn } from "../workers/in-order.js";

/** Some frames of an ordinary video, as plain data. */
export interface DecodedVideo {
  readonly facts: RecordingFacts;
  readonly frames: ReadonlyMap<number, Frame | Fault>;
}

export function isOrdinaryVideo({ path }: InputFile): boolean {
  return VIDEO_EXTENSIONS.includes(extname(path).toLowerCase());
}

/**
 * An ordinary video can only be decoded in order, so this thread does that and hands the frames on to `work`. No
 * more than `most` lots of frames are in memory at a time.
 */
export function videoDecoder(read: ReadOptions, most: number, signal?: AbortSignal) {
  const open = recordingOpener(read);
  const queue = inTurn();
  const underWay: Promise<unknown>[] = [];
  return async <Outcome>(
    input: InputFile,
    indexes: readonly number[],
    work: (video: DecodedVideo) => Promise<Outcome>,
  ): Promise<Outcome> => {
    const started = await queue(async () => {
      if (underWay.length >= most) await underWay.shift();
      signal?.throwIfAborted();
      const recording = await open(input);
      const frames = new Map<number, Frame | Fault>();
      for (const index of indexes)
        frames.set(index, await recording.frame(index).catch((error) => faultOf(error, input.path)));
      const outcome = work({ facts: factsOf(recording), frames });
      underWay.push(outcome.then(ignore, ignore));
      // Wrapped, so that the queue goes on to the next frames without waiting for it.
      return { outcome };
    });
    return started.outcome;
  };
}

/** Lets a worker read the frames that it was sent as it would read a file. */
export function asRecording({ facts, frames }: DecodedVideo): Recording {
  async function frame(index = 0): Promise<Frame> {
    const decoded = frames.get(index) as Frame | Fault;
    if ("code" in decoded) throw errorOf(decoded);
    return decoded;
  }
  return { ...facts, frame, window: () => Promise.reject(new Error("A video is no map.")) };
}

function ignore(): void {}
