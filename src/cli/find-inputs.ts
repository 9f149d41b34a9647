import type { InputFile } from "../batch/inputs/input-names.js";
import { listInputs } from "../batch/inputs/list-inputs.js";
import type { LazyList } from "../batch/lists/lazy-list.js";
import { counted } from "../core/wording.js";
import { someOf, warn } from "./terminal.js";

/** Lists a command's inputs, and says what in their folders was not taken for an image. */
export function findInputs(paths: readonly string[], labels?: string): LazyList<InputFile> {
  return listInputs(paths, { labels, onNote: warn });
}

/** Lists a command's inputs with what a field log says of each, and says what was left out or did not match. */
export async function loadInputs(
  paths: readonly string[],
  { labels, metadata, namePattern }: { labels?: string; metadata?: string; namePattern?: string },
): Promise<InputFile[]> {
  const listed = listInputs(paths, { labels, metadata, onNote: warn });
  if (metadata === undefined && namePattern === undefined) return listed;
  const { applyFieldLog } = await import("../batch/field-log/index.js");
  const { inputs, notes } = await applyFieldLog(listed, { metadata, namePattern });
  for (const note of notes) warn(note);
  return inputs;
}

export function warnOfStrays(paths: readonly string[], total = paths.length): void {
  if (total > 0) warn(`Left out ${counted(total, "file")} with no image: ${someOf(paths, total)}.`);
}
