import { accessSync, constants, existsSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../core/input-error.js";
import { type Contents, piecesOf, writeAtomically } from "./atomic-file.js";
import { atFile } from "./file-errors.js";
import { readHead } from "./file-pieces.js";

export interface OutputRules {
  /** The files that the command reads. None is ever replaced, under any name or link. */
  readonly inputs: readonly string[];
  /**
   * Whether an existing file that starts with this text is an earlier output of the same kind, and so may be
   * replaced. Default: JSON whose `format`, or HTML whose `generator`, starts with "thermologit".
   */
  readonly isEarlierOutput?: (start: string) => boolean;
}

const SIGNED = /^\s*\{\s*"format":\s*"thermologit|<meta name="generator" content="thermologit/;

/** Refuses a path that `writeOutput` would refuse. Call it before long work, so that none is wasted. */
export function checkOutput(path: string, rules: OutputRules): void {
  const { inputs, isEarlierOutput = (start) => SIGNED.test(start) } = rules;
  atFile(path, () => {
    const existing = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (!existing) return accessSync(nearestFolder(path), constants.W_OK);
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
    const start = readHead(path).toString();
    if (start !== "" && !isEarlierOutput(start)) throw foreignFileError(path);
  });
}

/** Writes a file that the user named, atomically, and never over an input or somebody else's file. */
export function writeOutput(path: string, contents: Contents, rules: OutputRules): void {
  checkOutput(path, rules);
  const existing = statSync(path, { throwIfNoEntry: false });
  if (!existing || existing.isFile()) {
    writeAtomically(existing ? realpathSync(path) : path, contents);
    return;
  }
  // A device or a pipe takes the bytes; it must not be replaced by a file.
  for (const piece of piecesOf(contents)) atFile(path, () => writeFileSync(path, piece, { flag: "a" }));
}

export function foreignFileError(file: string): InputError {
  return new InputError("output-exists", {
    at: { file },
    problem: "this file is in the way, and it is not one that thermologit wrote, or it was edited since",
    remedy: "Move it or delete it, or choose another place for the output.",
  });
}

function nearestFolder(path: string): string {
  const parent = dirname(resolve(path));
  return existsSync(parent) || parent === dirname(parent) ? parent : nearestFolder(parent);
}
