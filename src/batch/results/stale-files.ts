import { existsSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { walk } from "../inputs/walk.js";
import { isReplaceable, type OutputFolder, wroteName } from "../output-folder.js";
import { hasStamp, sortedStamps, stampOf } from "../stamps.js";
import { isResult } from "./entries.js";
import { readJournal } from "./journal.js";
import { MASK_CLASSES, RESULT_FOLDERS } from "./result-layout.js";

/** Deletes the tool's own, unedited files that the journal does not vouch for, and counts them. */
export function removeStaleFiles(folder: OutputFolder): number {
  if (folder.ledger.length === 0) return 0;
  const stamps: number[] = [];
  for (const entry of readJournal(folder.path)) {
    if (isResult(entry)) for (const name of Object.keys(entry.outputs)) stamps.push(stampOf(name));
  }
  const current = sortedStamps(stamps);
  let removed = 0;
  for (const top of RESULT_FOLDERS.filter((name) => existsSync(join(folder.path, name)))) {
    const thinned = new Set<string>();
    for (const { prefix, files } of walk(join(folder.path, top))) {
      for (const name of files.map((file) => `${top}/${prefix}${file}`)) {
        if (hasStamp(current, stampOf(name)) || !removeIfOurs(folder, name)) continue;
        thinned.add(`${top}/${prefix}`);
        if (name !== MASK_CLASSES) removed++;
      }
    }
    for (const name of thinned) removeEmptyFolders(folder.path, name.split("/").filter(Boolean));
  }
  return removed;
}

export function removeIfOurs(folder: OutputFolder, name: string): boolean {
  const isOurs = wroteName(folder, name) && isReplaceable(folder, name);
  if (isOurs) rmSync(join(folder.path, name), { force: true });
  return isOurs;
}

function removeEmptyFolders(root: string, parts: string[]): void {
  try {
    for (; parts.length > 0; parts.pop()) rmdirSync(join(root, ...parts));
  } catch {
    // Only an empty folder can be removed, which is the test.
  }
}
