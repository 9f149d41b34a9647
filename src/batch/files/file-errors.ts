import { InputError, type InputErrorDetails } from "../../core/input-error.js";

type Explanation = readonly [problem: string, remedy: string];

const DENIED: Explanation = ["permission is denied", "Check the permissions, or choose another place."];
const FULL: Explanation = ["there is no room left on the disk", "Free some space and run the command again."];
const NOT_A_FOLDER: Explanation = ["a file stands where a folder is needed", "Check the path."];

const UNREADABLE_NAME: Explanation = [
  "its name is not in UTF-8, as happens when files come from an older Windows or a ZIP file",
  "Rename it, or mend all such names with: convmv -f latin1 -t utf8 -r --notest FOLDER",
];

const EXPLANATIONS: Readonly<Record<string, Explanation>> = {
  ENOENT: ["there is no such file or folder", "Check the path and its spelling."],
  EACCES: DENIED,
  EPERM: DENIED,
  EROFS: ["the disk is read-only", "Choose another place for the output."],
  ENOSPC: FULL,
  EDQUOT: FULL,
  EFBIG: ["the file would be larger than is allowed here", "Raise the limit, or write to another disk."],
  EISDIR: ["this is a folder, but a file is needed", "Give the path of a file."],
  ENOTDIR: NOT_A_FOLDER,
  EEXIST: NOT_A_FOLDER,
  ENAMETOOLONG: ["the name is too long for the file system", "Use a shorter name."],
  ELOOP: ["its links lead in a circle", "Mend or remove the link."],
  EBUSY: ["another program is using it", "Close it there and run the command again."],
  EIO: ["the disk could not be read or written", "Check the disk or the connection to it."],
  ERR_FS_FILE_TOO_LARGE: ["the file is larger than 2 GiB", "Check the path, or split the file."],
};

/** The code of a failed system call, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** Turns a file system's refusal into an `InputError` with the same code. Other errors come back unchanged. */
export function explainFileError(error: unknown, file?: string): unknown {
  const code = errorCode(error) ?? "";
  if (error instanceof InputError || !Object.hasOwn(EXPLANATIONS, code)) return error;
  const at = { file: file ?? (error as NodeJS.ErrnoException).path };
  // Node puts U+FFFD for each byte of a name that it cannot decode, and then finds no such file.
  const [problem, remedy] =
    code === "ENOENT" && at.file?.includes("\ufffd") ? UNREADABLE_NAME : EXPLANATIONS[code];
  return new InputError(code, { at, problem, remedy, cause: error });
}

/** Runs work on a file, so that a refusal names it: errors of `read` and `write` carry no path. */
export function atFile<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw explainFileError(error, file);
  }
}

/** An `InputError` as plain data, since an error loses its fields on the way between threads. */
export interface Fault extends InputErrorDetails {
  readonly code: string;
}

/** Faults of the output's disk, or of the machine. */
const FATAL_CODES = [
  "ENOSPC",
  "EDQUOT",
  "EROFS",
  "EFBIG",
  "workers-dying",
  "missing-weights",
  "wrong-weights",
];

/** Whatever was thrown in the work on a file, even by a bug or a dying worker. */
export function faultOf(thrown: unknown, file?: string): Fault {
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

/** The fault of one frame. What would strike all the others too is thrown again. */
export function faultUnlessFatal(thrown: unknown, file: string): Fault {
  const fault = faultOf(thrown, file);
  if (isFatal(fault)) throw errorOf(fault);
  return fault;
}

export function foreignFileError(file: string): InputError {
  return new InputError("output-exists", {
    at: { file },
    problem: "this file is in the way, and it is not one that thermologit wrote, or it was edited since",
    remedy: "Move it or delete it, or choose another place for the output.",
  });
}
