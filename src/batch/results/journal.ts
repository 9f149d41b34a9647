import { closeSync, ftruncateSync, openSync, readSync, writeFileSync } from "node:fs";
import { writeAtomically } from "../atomic-file.js";
import { atFile } from "../file-errors.js";
import { readPieces } from "../file-pieces.js";
import type { InputFile } from "../inputs/input-names.js";
import { statePath } from "../output-folder.js";
import type { Entry } from "./entries.js";
import { JOURNAL_FILE } from "./result-layout.js";

const NEWLINE = 10;

/** Reads a journal's entries in the order of its lines, with where each line starts and ends. */
export function* readJournal(folder: string): Generator<{ entry: Entry; start: number; end: number }> {
  let [start, rest] = [0, [] as Buffer[]];
  for (const piece of readPieces(statePath(folder, JOURNAL_FILE))) {
    let from = 0;
    for (let to = piece.indexOf(NEWLINE); to >= 0; from = to + 1, to = piece.indexOf(NEWLINE, from)) {
      const line =
        rest.length > 0 ? Buffer.concat([...rest, piece.subarray(0, to)]) : piece.subarray(from, to);
      const [entry, end] = [parseEntry(line), start + line.length + 1];
      if (entry) yield { entry, start, end };
      [start, rest] = [end, []];
    }
    rest.push(piece.subarray(from));
  }
}

/** A line that a crash has spoilt is no entry, so its frame is done again. */
function parseEntry(line: Buffer): Entry | undefined {
  try {
    const entry = JSON.parse(line.toString());
    return typeof entry?.file === "string" ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** Replaces a folder's journal. */
export function writeJournal(folder: string, entries: Iterable<Entry>): void {
  function* lines() {
    for (const entry of entries) yield formatEntry(entry);
  }
  writeAtomically(statePath(folder, JOURNAL_FILE), lines(), {
    draft: statePath(folder, "drafts", JOURNAL_FILE),
  });
}

function formatEntry(entry: Entry): string {
  return `${JSON.stringify(entry)}\n`;
}

/**
 * The record of finished frames, appended to as they come in. Only each entry's position is held in memory,
 * so a run needs a few dozen bytes a frame however many regions it measures.
 */
export class Journal {
  readonly #path: string;
  readonly #descriptor: number;
  readonly #inputs: number;
  readonly #starts = new Map<number, number>();
  /** Entries of files that are not among this run's inputs. */
  readonly #others: number[] = [];
  #isOpen = true;
  #size = 0;
  #buffer = Buffer.alloc(4096);

  constructor(folder: string, inputs: readonly InputFile[]) {
    this.#path = statePath(folder, JOURNAL_FILE);
    this.#descriptor = openSync(this.#path, "a+");
    this.#inputs = inputs.length;
    let orders: Map<string, number> | undefined;
    for (const { entry, start, end } of readJournal(folder)) {
      orders ??= new Map(inputs.map(({ file }, order) => [file, order]));
      const order = orders.get(entry.file);
      if (order === undefined) this.#others.push(start);
      else this.#starts.set(this.#key(order, entry.frame), start);
      this.#size = end;
    }
    ftruncateSync(this.#descriptor, this.#size);
  }

  /** The latest entry for a frame of the input with this place in the list. */
  get(order: number, frame: number): Entry | undefined {
    const start = this.#starts.get(this.#key(order, frame));
    return start === undefined ? undefined : this.#read(start);
  }

  append(order: number, entry: Entry): void {
    const line = Buffer.from(formatEntry(entry));
    atFile(this.#path, () => writeFileSync(this.#descriptor, line));
    this.#starts.set(this.#key(order, entry.frame), this.#size);
    this.#size += line.length;
  }

  *others(): Generator<Entry> {
    for (const start of this.#others) yield this.#read(start);
  }

  close(): void {
    if (this.#isOpen) closeSync(this.#descriptor);
    this.#isOpen = false;
  }

  #key(order: number, frame: number): number {
    return frame * this.#inputs + order;
  }

  #read(start: number): Entry {
    for (; ; this.#buffer = Buffer.alloc(2 * this.#buffer.length)) {
      const length = readSync(this.#descriptor, this.#buffer, 0, this.#buffer.length, start);
      const end = this.#buffer.subarray(0, length).indexOf(NEWLINE);
      if (end >= 0 || length < this.#buffer.length) return JSON.parse(this.#buffer.toString("utf8", 0, end));
    }
  }
}
