import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { faultUnlessFatal, foreignFileError } from "../files/file-errors.js";
import { isReplaceable, type OutputFolder, openOutputFolder, writeInto } from "../files/output-folder.js";
import { readHead, readLines } from "../files/read-file.js";
import type { InputFile } from "../inputs/input-names.js";
import { describeProblem, type Problem, problemsOf } from "../results/problems.js";
import { isVideo } from "../video/index.js";
import { type FrameProgress, forEachFrame } from "../workers/for-each-frame.js";
import { inTurn } from "../workers/in-order.js";
import { type Service, withPool } from "../workers/pool.js";
import {
  type ConvertOutcome,
  type ConvertSetup,
  type ConvertTask,
  frameConverter,
} from "./convert-frames.js";

export interface ConvertOptions extends Pick<ConvertSetup, "to" | "read" | "picture"> {
  readonly out: string;
  /** Default: one for each core, and none for a handful of frames. */
  readonly workers?: number;
  readonly onProgress?: (progress: FrameProgress) => void;
  /** What is `skipped` holds nothing to convert, as a table among the images does. */
  readonly onProblem: (problem: Problem) => void;
}

const CONVERT: Service<ConvertSetup, ConvertTask, ConvertOutcome> = {
  script: new URL("./convert.worker.js", import.meta.url),
  handful: 16,
  load: async () => frameConverter,
};

const SOURCES_FILE = "sources.jsonl";
const NOT_DEGREES =
  "There are no temperatures in it, so the values written are relative levels, not degrees.";

/** Writes every frame of every input. One that cannot be read, or whose output is in the way, stops no other. */
export async function convertFiles(
  inputs: readonly InputFile[],
  { to, out, read, picture, workers, onProgress, onProblem }: ConvertOptions,
): Promise<{ written: number; failed: number }> {
  const realPaths = existsSync(out)
    ? inputs.map(({ path }) => existsSync(path) && realpathSync.native(path))
    : [];
  const folder = openOutputFolder(out);
  if (!isReplaceable(folder, SOURCES_FILE)) throw foreignFileError(join(out, SOURCES_FILE));
  const setup = {
    to,
    read,
    picture,
    folder,
    inputPaths: new Set(realPaths.filter((path) => path !== false)),
  };
  const counts = { written: 0, failed: 0 };
  const sources = new Map<string, string>();
  let times: (string | number | undefined)[] = [];

  /** A file's outcomes follow one another, from its first frame. */
  function record(
    input: InputFile,
    frames: readonly number[],
    { facts, output, results }: ConvertOutcome,
  ): void {
    if (frames[0] === 0) times = [];
    for (const { time, fault } of results) {
      const frame = times.push(time) - 1;
      const problem = fault && describeProblem(fault, input, frame, inputs.length > 1);
      const kind = fault?.code === "no-photo" && inputs.length > 1 ? "skipped" : problem?.kind;
      if (problem && kind) onProblem(problemsOf({ ...problem, kind, frames: facts?.frames })[0]);
      if (kind === "failed") counts.failed++;
      if (!fault) counts.written++;
    }
    if (!facts || !output) return;
    const isQuietlyRelative = to !== "png" && !facts.basis && facts.warnings.length === 0;
    const warnings = isQuietlyRelative ? [NOT_DEGREES] : facts.warnings;
    if (to !== "photo" && !sources.has(output))
      for (const reason of warnings) onProblem({ file: input.file, kind: "warning", reason });
    const isComplete = times.length > 1 && times.length === facts.frames;
    sources.set(output, JSON.stringify({ output, file: input.file, ...facts, ...(isComplete && { times }) }));
  }

  await withPool(workers, async (pool) => {
    const runner = pool.use(CONVERT, setup);
    // An ordinary video is decoded in one pass, so its frames are not dealt out to the workers.
    const [convertHere, queue] = [frameConverter(setup), inTurn()];
    const run = async (input: InputFile, frames: readonly number[]): Promise<ConvertOutcome> => {
      try {
        const task = { input, frames };
        return await (isVideo(readHead(input.path)) ? queue(() => convertHere(task)) : runner.run(task));
      } catch (error) {
        return { results: frames.map(() => ({ fault: faultUnlessFatal(error, input.path) })) };
      }
    };
    for await (const { input, frames, outcome } of forEachFrame(runner, { inputs, onProgress, run }))
      record(input, frames, outcome);
  });
  if (sources.size > 0) writeInto(folder, SOURCES_FILE, sourceLines(folder, sources));
  return counts;
}

/** For a CSV this is the only record of its settings, so earlier runs' lines stay unless their files were replaced. */
function* sourceLines(
  folder: OutputFolder,
  sources: ReadonlyMap<string, string>,
): Generator<string | Buffer> {
  const path = join(folder.path, SOURCES_FILE);
  for (const line of existsSync(path) ? readLines(path) : []) {
    if (!sources.has(JSON.parse(line.toString()).output)) yield line;
  }
  for (const line of sources.values()) yield `${line}\n`;
}
