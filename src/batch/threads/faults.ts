import { InputError, type InputErrorDetails } from "../../core/input-error.js";
import { explainFileError } from "../file-errors.js";

/** An `InputError` as plain data, since an error loses its fields on the way between threads. */
export interface Fault extends InputErrorDetails {
  readonly code: string;
}

/** Faults of the output's disk. */
const FATAL_CODES = ["ENOSPC", "EDQUOT", "EROFS", "EFBIG"];

/** Whatever was thrown in the work on a file, even by a bug or a dying worker. */
export function faultOf(thrown: unknown, file: string): Fault {
  const error = explainFileError(thrown);
  if (error instanceof InputError)
    return { code: error.code, at: error.at, problem: error.problem, remedy: error.remedy };
  return {
    code: "unexpected",
    at: { file },
    problem: `the work on it broke off (${error})`,
    remedy: "Run the command again. If it fails in the same way, please report it with this file.",
  };
}

export function errorOf(fault: Fault): InputError {
  return new InputError(fault.code, fault);
}

/** Whether it would strike every other frame too, and so should end the run. */
export function isFatal({ code }: Fault): boolean {
  return FATAL_CODES.includes(code);
}
