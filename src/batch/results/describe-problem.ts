import type { InputFile } from "../inputs/input-names.js";
import type { Fault } from "../threads/faults.js";
import type { FrameProblem } from "./entries.js";

const SKIPPED_CODES = ["not-thermal", "no-mask"];

/** Describes why a frame has no result. With `skipsNotes`, a table that is no matrix is no failure. */
export function describeProblem(
  { code, at, problem, remedy }: Fault,
  input: InputFile,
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
