import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { isInside } from "../../batch/inputs/input-names.js";
import { InputError } from "../../core/input-error.js";

/** Whether a path, which need not exist yet, stays in the folder once its links are followed. */
export function staysInside(path: string, root: string): boolean {
  return existsSync(path) ? isInside(realpathSync(path), root) : staysInside(dirname(path), root);
}

/** Gives the path back if it is safe to read or write. `root` has no links in it. */
export function confined(path: string, root: string): string {
  if (staysInside(path, root)) return path;
  throw new InputError("outside-folder", {
    at: { file: path },
    problem: "a link leads out of the folder, and the studio touches nothing outside it",
    remedy: "Put a copy in place of the link, or open a folder that holds both.",
  });
}

/** The message of a fault in the user's files. Any other error is thrown on. */
export function passInputError(error: unknown): string {
  if (error instanceof InputError) return error.message;
  throw error;
}
