import type { InputFile } from "../batch/inputs/input-names.js";
import { listInputs } from "../batch/inputs/list-inputs.js";
import { warn } from "./terminal.js";

/** Lists a command's inputs with what a field log says of each, and says what was left out or did not match. */
export async function loadInputs(
  paths: readonly string[],
  { labels, metadata, namePattern }: { labels?: string; metadata?: string; namePattern?: string },
): Promise<readonly InputFile[]> {
  const listed = listInputs(paths, { labels, metadata, onNote: warn });
  if (metadata === undefined && namePattern === undefined) return listed;
  const { applyFieldLog } = await import("../batch/field-log/index.js");
  const { inputs, notes } = await applyFieldLog(listed, { metadata, namePattern });
  for (const note of notes) warn(note);
  return inputs;
}
