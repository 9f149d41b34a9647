import type { Fault } from "../files/file-errors.js";
import type { InputFile } from "../inputs/input-names.js";
import { type Entry, type FrameProblem, isResult } from "./entries.js";
import { readEntries } from "./read-results.js";

/** Something that the user should know of a file, or of some frames in a row. */
export interface Problem {
  readonly file: string;
  /** The first and the last frame concerned, in a video. */
  readonly frames?: readonly [number, number];
  readonly kind: "failed" | "skipped" | "warning";
  readonly reason: string;
  readonly remedy?: string;
}

const SKIPPED_CODES = ["not-thermal", "no-mask"];

/** Describes why a frame has no result. With `skipsNotes`, a table that is no matrix is no failure. */
export function describeProblem(
  { code, at, problem, remedy }: Fault,
  input: Pick<InputFile, "file" | "path">,
  frame: number,
  skipsNotes = false,
): FrameProblem {
  const skipped = SKIPPED_CODES.includes(code) || (skipsNotes && code === "no-matrix");
  const where = [at?.file !== input.path && at?.file, at?.row !== undefined && `row ${at.row}`].filter(
    Boolean,
  );
  const reason = where.length > 0 ? `${where.join(", ")}: ${problem}` : problem;
  return { file: input.file, frame, kind: skipped ? "skipped" : "failed", code, reason, remedy };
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
