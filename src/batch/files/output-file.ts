import { hash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import { InputError } from "../../core/input-error.js";
import { type Contents, checkWritable, piecesOf, writeAtomically, writePieces } from "./atomic-file.js";
import { atFile, errorCode, foreignFileError } from "./file-errors.js";
import { readHead, readPieces } from "./read-file.js";
import { stampOf } from "./stamps.js";

export interface OutputRules {
  /** The files that the command reads. None is ever replaced, under any name or link. */
  readonly inputs: readonly string[];
  /** Whether a file that starts with this text is of the kind to be written. No other kind is replaced. */
  readonly isEarlierOutput?: (start: string) => boolean;
}

/** How our models and reports start. */
const SIGNED = /^\s*\{\s*"format":\s*"thermologit|<meta name="generator" content="thermologit/;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Refuses a path that `writeOutput` would refuse. Call it before long work, so that none is wasted. */
export function checkOutput(path: string, { inputs, isEarlierOutput }: OutputRules): void {
  atFile(path, () => {
    const existing = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (!existing) return checkWritable(dirname(path));
    if (!existing.isFile() && !existing.isDirectory()) return;
    for (const input of inputs) {
      const other = statSync(input, { bigint: true, throwIfNoEntry: false });
      if (other?.ino !== existing.ino || other.dev !== existing.dev) continue;
      throw new InputError("output-is-input", {
        at: { file: path },
        problem: "the output would overwrite an input",
        remedy: "Give the output another name.",
      });
    }
    if (!isUneditedOutput(path, isEarlierOutput)) throw foreignFileError(path);
    checkWritable(dirname(realpathSync(path)));
  });
}

/** Writes a file that the user named, atomically, and never over an input or a file that holds their own work. */
export function writeOutput(path: string, contents: Contents, rules: OutputRules): void {
  try {
    checkOutput(path, rules);
  } catch (error) {
    // An earlier output that there is no record of is still known if nothing would change.
    if (errorCode(error) === "output-exists" && stampOf(contents) === stampOf(readPieces(path))) return;
    throw error;
  }
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) {
    // A device or a pipe takes the bytes; it must not be replaced by a file.
    for (const piece of piecesOf(contents)) atFile(path, () => appendFileSync(path, piece));
    return;
  }
  deferSignals();
  writeAtomically(existing ? realpathSync(path) : path, contents);
  try {
    writePieces(recordPath(path), `${stampOf(readPieces(path))}`);
  } catch {
    // Without a home folder to keep the record in, the output is written all the same.
  }
}

/** A file with no record was written elsewhere or by release 0.1.0, so only a model or a report is known as ours. */
function isUneditedOutput(path: string, isSameKind = (_start: string) => true): boolean {
  const start = readHead(path).toString();
  if (start === "") return true;
  if (!isSameKind(start)) return false;
  const record = recordPath(path);
  if (!existsSync(record)) return SIGNED.test(start);
  return readFileSync(record, "utf8") === `${stampOf(readPieces(path))}`;
}

/** Where the stamp of what was last written to a path is kept: among the user's own state, not beside their files. */
function recordPath(path: string): string {
  return join(envPaths("thermologit", { suffix: "" }).log, "outputs", hash("sha1", realpathSync(path)));
}

/** Makes Ctrl-C and the like wait for the synchronous work that follows, so that they leave no draft behind. */
function deferSignals(): void {
  for (const signal of STOP_SIGNALS.filter((name) => process.listenerCount(name) === 0)) {
    const raise = () => process.kill(process.pid, signal);
    process.once(signal, raise);
    // A signal that came meanwhile is handled between these two.
    setImmediate(() => setImmediate(() => process.off(signal, raise)));
  }
}
