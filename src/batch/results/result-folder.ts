import { existsSync, readFileSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/input-error.js";
import { makeFolder, writeAtomically, writePieces } from "../files/atomic-file.js";
import { atFile, faultUnlessFatal, foreignFileError } from "../files/file-errors.js";
import { appendToJournal, journalPath, readJournal, statePath } from "../files/journal.js";
import {
  areIntact,
  checkReplaceable,
  isReplaceable,
  type OutputFolder,
  openOutputFolder,
  publish,
  stagingPath,
  wroteName,
} from "../files/output-folder.js";
import { walk } from "../inputs/walk.js";
import { checkFfmpeg } from "../video/index.js";
import type { Pool } from "../workers/pool.js";
import { type Entry, isEntry } from "./entries.js";
import { withFolderLock } from "./folder-lock.js";
import { numberParts } from "./number-parts.js";
import { describeProblem } from "./problems.js";
import {
  MAP_REGIONS,
  MASK_CLASSES,
  OWNER_FILE,
  RESULT_FILES,
  RESULT_FOLDERS,
  UNNUMBERED,
} from "./result-layout.js";
import type { RunRecord } from "./run-record.js";
import { type Reword, type RunSummary, writeSummaries } from "./summaries.js";

export interface FolderOptions {
  /** The folder for the results. A second run there does only what has changed or was left undone. */
  readonly out: string;
  /** Replace the results of another command or shard, which is otherwise refused. Default false. */
  readonly takeOver?: boolean;
  readonly reword?: Reword;
}

export interface FolderSummary extends RunSummary {
  /** Files of earlier runs that no longer held. */
  readonly removed: number;
}

/** Adds a new entry to the journal, for the next run to find if this one dies. It comes back failed if a file of somebody else's is in its way. */
export type Recorder = (entry: Entry) => Entry;

/**
 * Fills a folder with one run's results. `entriesFor` gives every frame's entry in order, with its files staged or
 * in place. Results that the folder already has stay whole until the last entry has come.
 */
export async function writeResults(
  { out: path, reword, takeOver }: FolderOptions,
  run: RunRecord,
  pool: Pool,
  entriesFor: (record: Recorder) => AsyncIterable<Entry>,
): Promise<FolderSummary> {
  if (run.outputs.includes("video") && !run.shard) await checkFfmpeg();
  atFile(path, () => makeFolder(statePath(path)));
  return withFolderLock(path, async () => {
    const folder = openOutputFolder(path);
    claim(path, run, takeOver);
    checkSummariesReplaceable(folder, run);
    const record = recorderFor(folder);
    const entries = run.measure.split
      ? numberParts(entriesFor(record), path, pool, record)
      : entriesFor(record);
    const nextJournal = stagingPath(path, "journal");
    writePieces(nextJournal, "");
    for await (const entry of entries) appendToJournal(path, entry, nextJournal);
    // This makes room for the report.
    await pool.close();
    const removed = replaceResults(folder, nextJournal);
    const summary = await writeSummaries(folder, run, reword);
    rmSync(stagingPath(path), { recursive: true });
    return { ...summary, removed };
  });
}

function recorderFor(folder: OutputFolder): Recorder {
  const holdsFinishedRun = existsSync(join(folder.path, RESULT_FILES.run));
  return (given) => {
    const entry = unlessBlocked(given, folder);
    // Only a finished run's entries have an `order`.
    const unfinished: Entry = { ...entry, order: undefined };
    appendToJournal(folder.path, unfinished);
    if (!holdsFinishedRun) publish(folder, entry.outputs ?? {});
    return entry;
  };
}

function unlessBlocked(entry: Entry, folder: OutputFolder): Entry {
  const { file, frame, frames, order, fields, origin, outputs = {} } = entry;
  try {
    checkReplaceable(folder, outputs);
    return entry;
  } catch (error) {
    const problem = describeProblem(faultUnlessFatal(error, file), { file, path: file }, frame);
    return { ...problem, frames, order, fields, origin };
  }
}

/** One command's results, or one shard's, are not given up for another's. */
function claim(folder: string, { command, shard }: RunRecord, takeOver = false): void {
  const path = statePath(folder, OWNER_FILE);
  const earlier: Partial<RunRecord> =
    existsSync(path) && !takeOver ? JSON.parse(readFileSync(path, "utf8")) : {};
  const refusal = (holding: string, remedy: string) =>
    new InputError("folder-taken", { at: { file: folder }, problem: `this folder holds ${holding}`, remedy });
  if (earlier.command && earlier.command !== command)
    throw refusal(`the results of "${earlier.command}"`, "Choose another `out`, or delete the folder.");
  if (shard && earlier.shard?.count === shard.count && earlier.shard.index !== shard.index)
    throw refusal(
      `shard ${earlier.shard.index}/${shard.count}`,
      "Give each shard its own `out`, and merge them.",
    );
  writeAtomically(path, JSON.stringify({ command, shard }));
}

/** A table that the user has edited stops the run now, and not after hours of work. */
function checkSummariesReplaceable(folder: OutputFolder, { outputs, measure, rois }: RunRecord): void {
  const wanted = new Set([...outputs, "problems", "run", measure.split && "counts", rois && "profiles"]);
  for (const [kind, name] of Object.entries({ ...RESULT_FILES, masks: MASK_CLASSES })) {
    if (wanted.has(kind) && !isReplaceable(folder, name)) throw foreignFileError(join(folder.path, name));
  }
}

/** Puts the next journal and its files in the place of the earlier ones, and counts the files that were stale. */
function replaceResults(folder: OutputFolder, nextJournal: string): number {
  const { path } = folder;
  // `run.json` goes first, so that the folder does not pass for finished if the process is killed here.
  for (const name of Object.values(RESULT_FILES).reverse()) removeIfOurs(folder, name);
  const current = new Set<string>();
  for (const { line } of readJournal(path, nextJournal)) {
    const { outputs = {} } = line;
    publish(folder, outputs);
    for (const name of Object.keys(outputs)) current.add(name);
  }
  const removed = removeStaleFiles(folder, current);
  // Files of no frame, such as the demo's scenes, must stay known as the tool's own.
  for (const { line } of readJournal(path)) {
    const { outputs = {} } = line;
    const [name] = Object.keys(outputs);
    if (isEntry(line) || current.has(name) || !areIntact(path, outputs)) continue;
    current.add(name);
    appendToJournal(path, line, nextJournal);
  }
  renameSync(nextJournal, journalPath(path));
  return removed;
}

function removeStaleFiles(folder: OutputFolder, current: ReadonlySet<string>): number {
  let removed = 0;
  for (const top of [...RESULT_FOLDERS, UNNUMBERED, MAP_REGIONS].filter((name) =>
    existsSync(join(folder.path, name)),
  )) {
    for (const { prefix, files } of [...walk(join(folder.path, top))]) {
      const names = files.map((file) => `${top}/${prefix}${file}`);
      const stale = names.filter((name) => !current.has(name) && removeIfOurs(folder, name));
      if (stale.length > 0) removeEmptyFolders(folder.path, `${top}/${prefix}`.split("/").filter(Boolean));
      // The user would not miss the hidden ones, nor those that every run writes anew.
      if (RESULT_FOLDERS.includes(top) && top !== "films")
        removed += stale.filter((name) => name !== MASK_CLASSES).length;
    }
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
