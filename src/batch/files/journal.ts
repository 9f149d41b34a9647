import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { atFile } from "./file-errors.js";
import { readLines, readRange } from "./read-file.js";
import type { Stamp } from "./stamps.js";

/** The stamps of some files in an output folder, by name. */
export type Outputs = Readonly<Record<string, Stamp>>;

/**
 * An output folder's journal is one JSON object a line. Each says which files were written, and in a folder of
 * results most also say what was found in a frame (see `results/entries.ts`).
 */
export interface JournalLine {
  readonly outputs?: Outputs;
}

/** Where a line lies in its file, in bytes. */
export type Extent = readonly [start: number, length: number];

/** A path in the hidden folder where the tool keeps its records of an output folder. */
export function statePath(folder: string, ...names: string[]): string {
  return join(folder, ".thermologit", ...names);
}

export function journalPath(folder: string): string {
  return statePath(folder, "journal.jsonl");
}

export function appendToJournal(folder: string, line: JournalLine, path = journalPath(folder)): void {
  atFile(path, () => appendFileSync(path, `${JSON.stringify(line)}\n`));
}

/** Lines that a crash has spoilt are left out, so their work is done again. */
export function* readJournal(
  folder: string,
  path = journalPath(folder),
): Generator<{ line: JournalLine; extent: Extent }> {
  let start = 0;
  for (const bytes of existsSync(path) ? readLines(path) : []) {
    const line = parseLine(bytes);
    if (line) yield { line, extent: [start, bytes.length] };
    start += bytes.length;
  }
}

export function readJournalLine(folder: string, extent: Extent): JournalLine | undefined {
  return parseLine(readRange(journalPath(folder), ...extent));
}

function parseLine(bytes: Uint8Array): JournalLine | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}
