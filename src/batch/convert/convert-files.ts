import { existsSync, realpathSync } from "node:fs";
import type { InputFile } from "../inputs/input-names.js";
import type { LazyList } from "../lists/lazy-list.js";
import { openOutputFolder } from "../output-folder.js";
import { describeProblem, type Problem, problemsOf } from "../results/problems.js";
import { sortedStamps, stampOf } from "../stamps.js";
import { errorOf, faultOf, isFatal } from "../threads/faults.js";
import { type FileWork, type FrameProgress, forEachFrame } from "../threads/for-each-frame.js";
import { withThreads } from "../threads/threads.js";
import type { ConvertOutcome, ConvertSetup } from "./convert-frames.js";
import { withSourceLog } from "./source-log.js";

export interface ConvertOptions extends Pick<ConvertSetup, "to" | "read" | "picture"> {
  readonly out: string;
  /** Default: one for each core, and none for a handful of frames. */
  readonly workers?: number;
  readonly onProgress?: (progress: FrameProgress) => void;
  /** In the order of the inputs. What is `skipped` is a table among the images. */
  readonly onProblem: (problem: Problem) => void;
}

const NOT_DEGREES =
  "There are no temperatures in it, so the values written are relative levels, not degrees.";

/** Writes every frame of every input. One that cannot be read, or whose output is in the way, stops no other. */
export async function convertFiles(
  inputs: LazyList<InputFile>,
  { to, out, read, picture, workers, onProgress, onProblem }: ConvertOptions,
): Promise<{ written: number; failed: number }> {
  const inputPaths = sortedStamps(existsSync(out) ? inputs.map(stampOfRealPath) : []);
  const folder = openOutputFolder(out);
  const counts = { written: 0, failed: 0 };

  /** Gives what `sources.jsonl` should say of a file, once all its frames are in and if any was written. */
  function recorderOf(input: InputFile): (outcome: ConvertOutcome) => object | undefined {
    const times: (string | undefined)[] = [];
    let [facts, isWritten]: [ConvertOutcome["facts"], boolean] = [undefined, false];
    return (outcome) => {
      facts ??= outcome.facts;
      for (const { time, fault } of outcome.results) {
        const frame = times.push(time) - 1;
        if (fault && isFatal(fault)) throw errorOf(fault);
        const problem = fault && describeProblem(fault, input, frame, inputs.length > 1);
        if (problem) onProblem(problemsOf({ ...problem, frames: facts?.frames })[0]);
        if (problem?.kind === "failed") counts.failed++;
        if (!problem) counts.written++;
        isWritten ||= !problem;
      }
      if (!isWritten || times.length !== facts?.frames) return undefined;
      const isQuietlyRelative = to !== "png" && !facts.basis && facts.warnings.length === 0;
      for (const reason of isQuietlyRelative ? [NOT_DEGREES] : facts.warnings)
        onProblem({ file: input.file, kind: "warning", reason });
      return { file: input.file, ...facts, ...(times.length > 1 && { times }) };
    };
  }

  await withSourceLog(folder, (logSource) =>
    withThreads(workers, (threads) => {
      const runner = threads.use("convert", { to, read, picture, folder, inputPaths });
      const startFile = (input: InputFile): FileWork<ConvertOutcome> => {
        const record = recorderOf(input);
        const allFailed = (frames: readonly number[], error: unknown) => ({
          results: frames.map(() => ({ fault: faultOf(error, input.path) })),
        });
        return {
          run: (frames) => runner.run({ input, frames }, (error) => allFailed(frames, error)),
          record(outcome) {
            const source = record(outcome);
            if (source) logSource(`${input.stem}.${to}`, source);
          },
        };
      };
      return forEachFrame(runner, { inputs, onProgress, startFile });
    }),
  );
  return counts;
}

function stampOfRealPath({ path }: InputFile) {
  return stampOf(existsSync(path) ? realpathSync.native(path) : path);
}
