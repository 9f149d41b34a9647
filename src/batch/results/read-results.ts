import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/input-error.js";
import { nameParts, type PartSeries } from "../../regions/index.js";
import { holdsResults } from "../inputs/own-results.js";
import type { Shard } from "../inputs/shards.js";
import type { RunSettings } from "../run/frame-task.js";
import type { Stamp } from "../stamps.js";
import { type Entry, type FrameResult, isResult } from "./entries.js";
import { readJournal } from "./journal.js";
import { RESULT_FILES } from "./result-layout.js";

export const RUN_FORMAT = "thermologit-run";

/** How a folder's results were made. It is written last, as `run.json`, so only a finished run has it. */
export interface RunRecord extends RunSettings {
  readonly format: typeof RUN_FORMAT;
  /** Of the software. */
  readonly version: string;
  readonly model?: { readonly sha256: string; readonly heldOutIoU: number | null };
  /** Whether the user's corrections were looked for. */
  readonly corrections?: boolean;
  /** A sentence about the inputs, for the top of the report. */
  readonly note?: string;
  readonly shard?: Shard & { readonly inputs: Stamp };
}

/** Something that the user should know of a file, or of some frames in a row. */
export interface Problem {
  readonly file: string;
  /** The first and the last frame concerned, in a video. */
  readonly frames?: readonly [number, number];
  readonly kind: "failed" | "skipped" | "warning";
  readonly reason: string;
  readonly remedy?: string;
}

export function readRunRecord(folder: string): RunRecord {
  const path = join(folder, RESULT_FILES.run);
  const started = holdsResults(folder);
  if (started && existsSync(path)) return JSON.parse(readFileSync(path, "utf8"));
  throw new InputError("unfinished-run", {
    at: { file: folder },
    problem: started ? "the run that writes this folder has not finished" : "this is not a folder of results",
    remedy: started
      ? "Run its command again, which resumes it."
      : `Give a folder that \`segment\` or \`measure\` wrote, copied whole with its hidden .thermologit folder.`,
  });
}

/** A finished run's entries, in the order of its inputs. */
export function* readEntries(folder: string): Generator<Entry & { order: number }> {
  for (const entry of readJournal(folder)) {
    if (entry.order === undefined) return;
    yield { ...entry, order: entry.order };
  }
}

/** A finished run's frames in the order of its table, one at a time. Parts have their numbers in the series. */
export function* readResults(folder: string): Generator<FrameResult> {
  // A series is a video, or a folder's stills of one size. A subfolder's may come between them.
  const open = new Map<string, Map<string, PartSeries>>();
  for (const entry of readEntries(folder)) {
    if (!isResult(entry)) continue;
    const { file, frames = 1, width, height } = entry;
    const place = frames > 1 ? `${file}/` : file.slice(0, file.lastIndexOf("/") + 1);
    for (const other of open.keys()) if (!place.startsWith(other)) open.delete(other);
    const bySize = open.get(place) ?? new Map<string, PartSeries>();
    const { regions, series } = nameParts(entry.regions, bySize.get(`${width} ${height}`));
    open.set(place, bySize.set(`${width} ${height}`, series));
    yield { ...entry, regions };
  }
}

/** A finished run's failures, skipped frames and warnings. Frames in a row with one reason make one problem. */
export function* readProblems(folder: string): Generator<Problem> {
  let last: Problem | undefined;
  let warned = { file: "", reasons: new Set<string>() };
  for (const entry of readEntries(folder)) {
    for (const problem of problemsOf(entry)) {
      if (problem.kind === "warning") {
        // A video's frames follow one another and repeat its warnings.
        if (warned.file !== problem.file) warned = { file: problem.file, reasons: new Set() };
        if (warned.reasons.has(problem.reason)) continue;
        warned.reasons.add(problem.reason);
      }
      const isSame = last?.file === problem.file && last.reason === problem.reason;
      if (isSame && last?.frames?.[1] === entry.frame - 1) {
        last = { ...last, frames: [last.frames[0], entry.frame] };
        continue;
      }
      if (last) yield last;
      last = problem;
    }
  }
  if (last) yield last;
}

export function problemsOf(entry: Entry): Problem[] {
  const { file, frame, frames = 1 } = entry;
  if (isResult(entry)) return (entry.warnings ?? []).map((reason) => ({ file, kind: "warning", reason }));
  const { kind, reason, remedy } = entry;
  return [{ file, ...((frames > 1 || frame > 0) && { frames: [frame, frame] }), kind, reason, remedy }];
}
