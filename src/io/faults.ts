import { InputError } from "../core/input-error.js";

/** Well above any real camera: the largest sensors have 5 million pixels, the photos beside them 48 million. */
export const LIMITS = { pixels: 64_000_000, frames: 2_000_000, bytes: 512 * 2 ** 20 } as const;

/** `problem` continues "this seems to be a TIFF image, but …". */
export function damaged(problem: string, cause?: unknown): InputError {
  return new InputError("damaged-file", { problem, remedy: "Copy or export the file again.", cause });
}

export function cutShort(): InputError {
  return damaged("it is cut short");
}

export function unsupported(problem: string, remedy: string): InputError {
  return new InputError("unsupported-format", { problem, remedy });
}

/** What a library throws while it decodes a file is the file's fault. */
export function undecodable(cause: unknown): never {
  throw cause instanceof InputError ? cause : damaged("its data is damaged or cut short", cause);
}

export function decoding<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    return undecodable(cause);
  }
}

export function checkGrid(width: number, height: number): void {
  if (!(Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0)) {
    throw damaged(`it gives its size as ${width} × ${height} pixels`);
  }
  if (width * height > LIMITS.pixels) {
    throw tooLarge(`a frame of ${width} × ${height} pixels`, `${LIMITS.pixels / 1e6} million pixels`);
  }
}

export function checkFrameCount(frames: number): void {
  if (frames > LIMITS.frames) throw tooLarge("the number of frames", `${LIMITS.frames / 1e6} million`);
}

/** For whatever is read or unpacked in one piece. */
export function checkByteCount(bytes: number): void {
  if (bytes <= LIMITS.bytes) return;
  throw tooLarge(`${Math.ceil(bytes / 2 ** 20)} MiB of data in one piece`, `${LIMITS.bytes / 2 ** 20} MiB`);
}

function tooLarge(what: string, limit: string): InputError {
  return new InputError("too-large", {
    problem: `${what} is past the limit of ${limit}`,
    remedy: "Check that the file is sound, or split it.",
  });
}

/** The same fault, placed in a file. Other errors come back unchanged. */
export function locateFault(error: unknown, kind: string, at: { file?: string; frame?: number }): unknown {
  if (!(error instanceof InputError)) return error;
  const isPhrase = error.code === "damaged-file" && error.at.file === undefined;
  return new InputError(error.code, {
    at: { ...error.at, ...at, file: at.file ?? error.at.file },
    problem: isPhrase ? `this seems to be ${kind}, but ${error.problem}` : error.problem,
    remedy: error.remedy,
    cause: error.cause,
  });
}
