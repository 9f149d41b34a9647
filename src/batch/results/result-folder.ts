import { existsSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/input-error.js";
import { writeAtomically } from "../atomic-file.js";
import { walk } from "../inputs/walk.js";
import { foreignFileError } from "../output-file.js";
import {
  isReplaceable,
  type OutputFolder,
  openOutputFolder,
  statePath,
  wroteName,
} from "../output-folder.js";
import { hasStamp, sortedStamps, stampOf } from "../stamps.js";
import { isResult } from "./entries.js";
import { withFolderLock } from "./folder-lock.js";
import { readJournal } from "./journal.js";
import type { RunRecord } from "./read-results.js";
import { CLASSES_FILE, RESULT_FILES, RESULT_FOLDERS } from "./result-layout.js";

export const MASK_CLASSES = `masks/${CLASSES_FILE}`;

/** Runs work that fills a folder with one run's results, having made sure that it may. */
export async function withResultFolder<T>(
  path: string,
  run: RunRecord,
  work: (folder: OutputFolder) => Promise<T>,
): Promise<T> {
  openOutputFolder(path);
  return withFolderLock(path, async () => {
    // What a killed run left half written.
    rmSync(statePath(path, "drafts"), { recursive: true });
    const folder = openOutputFolder(path);
    claim(path, run);
    removeSummaries(folder, run);
    return work(folder);
  });
}

/** One command's results, or one shard's, are not given up for another's. */
function claim(folder: string, { command, shard }: RunRecord): void {
  const path = statePath(folder, "owner.json");
  const earlier: Partial<RunRecord> = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  const refuse = (holding: string, remedy: string) =>
    new InputError("folder-taken", { at: { file: folder }, problem: `this folder holds ${holding}`, remedy });
  if (earlier.command && earlier.command !== command) {
    throw refuse(
      `the results of \`${earlier.command}\``,
      `Give \`${command}\` another --out, or delete the folder.`,
    );
  }
  if (shard && earlier.shard?.count === shard.count && earlier.shard.index !== shard.index) {
    throw refuse(
      `shard ${earlier.shard.index}/${shard.count}`,
      "Give each shard its own --out, and `merge` them.",
    );
  }
  writeAtomically(path, JSON.stringify({ command, shard }), { draft: statePath(folder, "drafts", "owner") });
}

/** An earlier table must not stand beside newer masks if this run is stopped. */
function removeSummaries(folder: OutputFolder, { outputs }: RunRecord): void {
  const wanted = new Set<string>([...outputs, "problems", "run"]);
  const summaries = Object.entries({ ...RESULT_FILES, masks: MASK_CLASSES });
  for (const [kind, name] of summaries) {
    if (wanted.has(kind) && !isReplaceable(folder, name)) throw foreignFileError(join(folder.path, name));
  }
  for (const name of Object.values(RESULT_FILES).reverse()) removeIfOurs(folder, name);
}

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

function removeIfOurs(folder: OutputFolder, name: string): boolean {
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
