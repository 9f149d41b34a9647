import type { InputFile } from "../batch/inputs/input-names.js";
import { listInputs } from "../batch/inputs/list-inputs.js";
import type { LazyList } from "../batch/lists/lazy-list.js";
import { counted } from "../core/wording.js";
import { NAMES_SHOWN, someOf, warn } from "./terminal.js";

/** Lists a command's inputs, and says what in their folders was not taken for an image. */
export function findInputs(paths: readonly string[], labels?: string): LazyList<InputFile> {
  // There may be one beside every image, so only those that will be named are kept.
  const named: string[] = [];
  let total = 0;
  const inputs = listInputs(paths, {
    labels,
    onStray: (path) => ++total <= NAMES_SHOWN && named.push(path),
  });
  warnOfStrays(named, total);
  return inputs;
}

export function warnOfStrays(paths: readonly string[], total = paths.length): void {
  if (total > 0) warn(`Left out ${counted(total, "file")} with no image: ${someOf(paths, total)}.`);
}
