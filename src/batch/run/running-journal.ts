import { closeSync, fsyncSync, ftruncateSync, openSync, readSync, renameSync, writeFileSync } from "node:fs";
import { atFile } from "../file-errors.js";
import { readLines } from "../file-pieces.js";
import { indexBy, type Lookup } from "../lists/index-by.js";
import { LazyList } from "../lists/lazy-list.js";
import { statePath } from "../output-folder.js";
import type { Entry } from "../results/entries.js";
import { formatEntry, journalPath, parseEntry } from "../results/journal.js";
import { JOURNAL_FILE } from "../results/result-layout.js";

/**
 * The journal while a run is under way. A new entry is appended to it at once, for the next run to find if this
 * one dies. Every entry also goes, in order, to a draft that replaces it at the end. Earlier entries stay on
 * disk and are found through an index of 21 bytes each; new ones take no memory.
 */
export class RunningJournal {
  readonly #paths: { readonly journal: string; readonly draft: string };
  readonly #journal: number;
  readonly #draft: number;
  readonly #earlier: LazyList<Entry | undefined>;
  readonly #withKey: Lookup<Entry | undefined>;
  readonly #taken: Uint8Array;
  #isOpen = true;

  constructor(folder: string) {
    const [journal, draft] = [journalPath(folder), statePath(folder, "drafts", JOURNAL_FILE)];
    this.#paths = { journal, draft };
    this.#journal = atFile(journal, () => openSync(journal, "a+"));
    this.#draft = atFile(draft, () => openSync(draft, "w"));
    const starts = lineStarts(journal);
    // A crash may have left half a line.
    ftruncateSync(this.#journal, starts[starts.length - 1]);
    this.#earlier = new LazyList(starts.length - 1, (line) => {
      const bytes = Buffer.allocUnsafe(starts[line + 1] - starts[line]);
      return parseEntry(bytes.subarray(0, readSync(this.#journal, bytes, 0, bytes.length, starts[line])));
    });
    this.#withKey = indexBy(this.#earlier, (entry) => entry && keyOf(entry.file, entry.frame));
    this.#taken = new Uint8Array(this.#earlier.length);
  }

  /** The latest entry that earlier runs made for a frame. */
  takeEarlier(file: string, frame: number): Entry | undefined {
    if (!this.#isOpen) return undefined;
    const matches = [...this.#withKey(keyOf(file, frame))];
    for (const { place } of matches) this.#taken[place] = 1;
    return matches.at(-1)?.item;
  }

  /** The latest entry of each frame that this run has not asked about. */
  *untaken(): Generator<Entry> {
    for (let line = 0; line < this.#taken.length; line++) {
      const entry = !this.#taken[line] && this.#earlier.at(line);
      if (entry) yield this.takeEarlier(entry.file, entry.frame) ?? entry;
    }
  }

  add(entry: Entry, isNew: boolean): void {
    const line = formatEntry(entry);
    atFile(this.#paths.journal, () => {
      if (isNew) writeFileSync(this.#journal, line);
      writeFileSync(this.#draft, line);
    });
  }

  finish(): void {
    const { journal, draft } = this.#paths;
    atFile(journal, () => {
      fsyncSync(this.#draft);
      // Windows will not replace a file that is open.
      this.close();
      renameSync(draft, journal);
    });
  }

  close(): void {
    if (this.#isOpen) for (const descriptor of [this.#journal, this.#draft]) closeSync(descriptor);
    this.#isOpen = false;
  }
}

function keyOf(file: string, frame: number): string {
  return `${frame} ${file}`;
}

/** Where each whole line starts, and last where they end. */
function lineStarts(path: string): Float64Array {
  const starts = [0];
  for (const { length } of readLines(path)) starts.push(starts[starts.length - 1] + length);
  return Float64Array.from(starts);
}
