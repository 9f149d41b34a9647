import { existsSync } from "node:fs";
import { join } from "node:path";
import { statePath } from "../journal.js";
import { OWNER_FILE, RESULT_FILES, RESULT_FOLDERS } from "../results/result-layout.js";
import { type WalkedFolder, walk } from "./walk.js";

/** Whether `segment`, `measure` or `merge` has begun to write to this folder. */
export function holdsResults(folder: string): boolean {
  return existsSync(statePath(folder, OWNER_FILE));
}

/** A folder that `segment` wrote stands for its masks. */
export function masksIn(path: string): string {
  return holdsResults(path) && existsSync(join(path, "masks")) ? join(path, "masks") : path;
}

/** Like `walk`, but blind to results. The user's own files may lie beside them. */
export function* walkPastResults(root: string): Generator<WalkedFolder> {
  const summaries: string[] = Object.values(RESULT_FILES);
  for (const folder of walk(root)) {
    if (!holdsResults(folder.path)) {
      yield folder;
      continue;
    }
    for (const name of RESULT_FOLDERS) folder.folders.delete(name);
    yield { ...folder, files: folder.files.filter((name) => !summaries.includes(name)) };
  }
}
