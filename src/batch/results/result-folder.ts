import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/input-error.js";
import { writeAtomically } from "../atomic-file.js";
import { foreignFileError } from "../output-file.js";
import { isReplaceable, type OutputFolder, openOutputFolder, statePath } from "../output-folder.js";
import { withFolderLock } from "./folder-lock.js";
import { MASK_CLASSES, RESULT_FILES } from "./result-layout.js";
import type { RunRecord } from "./run-record.js";
import { removeIfOurs } from "./stale-files.js";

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
