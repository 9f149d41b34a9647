import { InputError } from "../../core/input-error.js";
import { explainFileError } from "../file-errors.js";
import type { InputFile } from "../inputs/input-names.js";
import type { FrameProblem } from "../results/entries.js";
import type { TaskOutcome } from "./frame-task.js";

/** Faults of the output's disk. */
const FATAL_CODES = ["ENOSPC", "EDQUOT", "EROFS", "EFBIG"];
const SKIPPED_CODES = ["not-thermal", "no-mask"];

export function asFatal(error: unknown): TaskOutcome["fatal"] {
  if (!(error instanceof InputError) || !FATAL_CODES.includes(error.code)) return undefined;
  const { code, at, problem, remedy } = error;
  return { code, at, problem, remedy };
}

/** Describes why a frame has no result. Whatever was thrown, the other frames go on. */
export function describeProblem(
  thrown: unknown,
  input: InputFile,
  frame: number,
  skipsNotes = false,
): FrameProblem {
  const error = explainFileError(thrown);
  const place = { file: input.file, frame };
  if (!(error instanceof InputError)) {
    const remedy = "Run the command again. If it fails in the same way, please report it with this file.";
    return {
      ...place,
      kind: "failed",
      code: "unexpected",
      reason: `the work on it broke off (${error})`,
      remedy,
    };
  }
  const { code, at, problem, remedy } = error;
  const skipped = SKIPPED_CODES.includes(code) || (skipsNotes && code === "no-matrix");
  const where = [at.file !== input.path && at.file, at.row !== undefined && `row ${at.row}`].filter(Boolean);
  const reason = where.length > 0 ? `${where.join(", ")}: ${problem}` : problem;
  return { ...place, kind: skipped ? "skipped" : "failed", code, reason, remedy };
}
