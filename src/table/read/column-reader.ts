import { kernels } from "../../kernels/instance.js";
import { allocate, allocateArray, allocateCopy, view, withScratch } from "../../kernels/memory.js";
import type { Column } from "../table.js";

export interface Dialect {
  readonly delimiter: string;
  /** Without it, only integers count as plain numbers. */
  readonly decimal?: string;
  readonly quote?: string;
}

export interface Body {
  readonly columns: Omit<Column, "name">[];
  readonly rowNumbers: Int32Array;
}

/** Stands in for a line feed inside a cell, so that a line is always a row. */
export const LINE_BREAK_STAND_IN = "\x1e";
const NO_BYTE = 256;

interface GrowingColumn {
  readonly numbers: Float64Array;
  codes?: Int32Array;
  readonly codeOf: Map<string, number>;
}

/**
 * Owns the columns while pieces of plain text fill them. A CSV parser makes a string of every cell, which
 * takes longer than pandas needs for the whole file; the kernel makes one only for each distinct word.
 */
export class ColumnReader {
  readonly #columns: GrowingColumn[];
  readonly #rowNumbers: Int32Array;
  #rows = 0;

  constructor(
    width: number,
    mostRows: number,
    /** The number that the next line has in the file. */
    public rowNumber: number,
    /** Told of each line that is not blank and has another width. */
    private readonly onOddLine: (line: string, cells: number, rowNumber: number) => void,
  ) {
    this.#rowNumbers = new Int32Array(mostRows);
    this.#columns = Array.from({ length: width }, () => ({
      numbers: new Float64Array(mostRows),
      codeOf: new Map(),
    }));
  }

  /** Adds lines that each end in a line feed. False, with nothing added, if their quotes need a parser. */
  add(lines: string, { delimiter, decimal, quote }: Dialect): boolean {
    return withScratch(() => {
      const width = this.#columns.length;
      const text = allocateCopy(Uint8Array, new TextEncoder().encode(lines));
      // A row takes at least a byte a cell, and a cell that is a new word takes two unless it is empty.
      const capacity = Math.floor(text.length / width) + 1;
      const mostWords = (text.length >> 1) + width + 2;
      const slotCount = 2 ** Math.ceil(Math.log2(1.5 * mostWords));
      const values = allocateArray(Float64Array, (width + 1) * capacity);
      const codes = allocateArray(Int32Array, values.length);
      const counts = allocateArray(Int32Array, text.length);
      const entries = allocateArray(Int32Array, 3 * mostWords);
      const spellings = allocate(text.length);

      const kernel = kernels();
      const byteOf = (character?: string) => character?.charCodeAt(0) ?? NO_BYTE;
      kernel.setTableDialect(
        byteOf(delimiter),
        decimal === delimiter ? NO_BYTE : byteOf(decimal),
        byteOf(quote),
      );
      kernel.startTableWords(allocate(4 * slotCount), slotCount, entries.byteOffset, spellings);
      const outputs = [values.byteOffset, codes.byteOffset, counts.byteOffset] as const;
      const lineCount = kernel.readPlainLines(text.byteOffset, text.length, width, capacity, ...outputs);
      if (lineCount < 0) return false;

      const start = this.#rows;
      this.#addLines(lines, counts.subarray(0, lineCount));
      const words = view(Uint8Array, spellings, kernel.tableWordBytes()).slice();
      const codeOfWord = this.#addWords(new TextDecoder("utf-8", { ignoreBOM: true }).decode(words), entries);
      const added = this.#rows - start;
      this.#columns.forEach(({ numbers, codes: target }, column) => {
        const from = column * capacity;
        numbers.set(values.subarray(from, from + added), start);
        if (target) for (let i = 0; i < added; i++) target[start + i] = codeOfWord[codes[from + i]];
      });
      return true;
    });
  }

  #addLines(lines: string, counts: Int32Array): void {
    let split: string[] | undefined;
    for (let line = 0; line < counts.length; line++, this.rowNumber++) {
      if (counts[line] === this.#columns.length) {
        this.#rowNumbers[this.#rows++] = this.rowNumber;
      } else if (counts[line] > 0) {
        split ??= lines.split("\n");
        this.onOddLine(split[line], counts[line], this.rowNumber);
      }
    }
  }

  /** Enters the kernel's words in their columns, and returns the column's code for each of its numbers. */
  #addWords(spellings: string, entries: Int32Array): Int32Array {
    const words = spellings.split("\n");
    const codeOfWord = new Int32Array(words.length);
    for (let word = 0; word < words.length - 1; word++) {
      const column = this.#columns[entries[3 * word]];
      if (!column) continue;
      column.codes ??= new Int32Array(column.numbers.length);
      const text = words[word].replaceAll(LINE_BREAK_STAND_IN, "\n");
      codeOfWord[word + 1] = column.codeOf.get(text) ?? column.codeOf.set(text, column.codeOf.size + 1).size;
    }
    return codeOfWord;
  }

  finish(): Body {
    const columns = this.#columns.map(({ numbers, codes, codeOf }) => ({
      numbers: numbers.subarray(0, this.#rows),
      codes: codes?.subarray(0, this.#rows),
      texts: [...codeOf.keys()],
    }));
    return { columns, rowNumbers: this.#rowNumbers.subarray(0, this.#rows) };
  }
}
