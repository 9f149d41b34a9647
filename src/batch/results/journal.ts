import { writeAtomically } from "../atomic-file.js";
import { readLines } from "../file-pieces.js";
import { statePath } from "../output-folder.js";
import type { Entry } from "./entries.js";
import { JOURNAL_FILE } from "./result-layout.js";

export function journalPath(folder: string): string {
  return statePath(folder, JOURNAL_FILE);
}

/** A journal's entries, in the order of its lines. */
export function* readJournal(folder: string): Generator<Entry> {
  for (const line of readLines(journalPath(folder))) {
    const entry = parseEntry(line);
    if (entry) yield entry;
  }
}

/** Replaces a folder's journal. */
export function writeJournal(folder: string, entries: Iterable<Entry>): void {
  function* lines() {
    for (const entry of entries) yield formatEntry(entry);
  }
  writeAtomically(journalPath(folder), lines(), { draft: statePath(folder, "drafts", JOURNAL_FILE) });
}

/** A line that a crash has spoilt is no entry, so its frame is done again. */
export function parseEntry(line: Buffer): Entry | undefined {
  try {
    const entry = JSON.parse(line.toString());
    return typeof entry?.file === "string" ? entry : undefined;
  } catch {
    return undefined;
  }
}

export function formatEntry(entry: Entry): string {
  return `${JSON.stringify(entry)}\n`;
}
