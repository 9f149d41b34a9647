import type { InputFile } from "../batch/inputs/input-names.js";
import { listInputs } from "../batch/inputs/list-inputs.js";
import { counted } from "../core/counted.js";
import { someOf, warn } from "./terminal.js";

/** Lists a command's inputs, and says what in their folders was not taken for an image. */
export function findInputs(paths: readonly string[], labels?: string): InputFile[] {
  const strays: string[] = [];
  const inputs = listInputs(paths, { labels, onStray: (path) => strays.push(path) });
  warnOfStrays(strays);
  return inputs;
}

export function warnOfStrays(paths: readonly string[]): void {
  if (paths.length > 0) warn(`Left out ${counted(paths.length, "file")} with no image: ${someOf(paths)}.`);
}
