import { decodeText } from "../../io/text.js";
import { copyInto } from "../../kernels/copy.js";
import type { Kernels } from "../../kernels/instance.js";
import { allocate, allocateArray, withScratch } from "../../kernels/memory.js";
import { runTasks } from "../../kernels/threads.js";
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
const PIECES_A_ROUND = 8;

interface GrowingColumn {
  numbers: Float64Array;
  places: Uint8Array;
  codes?: Int32Array;
  readonly codeOf: Map<string, number>;
}

/** Some lines in the kernels' memory, and room for what `readPlainLines` makes of them. */
function allocatePiece(lines: Uint8Array, width: number) {
  // A row takes at least a byte a cell, and a cell that is a new word takes two unless it is empty.
  const capacity = Math.floor(lines.length / width) + 1;
  const mostWords = (lines.length >> 1) + width + 2;
  const text = allocateArray(Uint8Array, lines.length);
  copyInto(text, lines);
  return {
    text,
    width,
    capacity,
    values: allocateArray(Float64Array, (width + 1) * capacity),
    codes: allocateArray(Int32Array, (width + 1) * capacity),
    places: allocateArray(Uint8Array, (width + 1) * capacity),
    counts: allocateArray(Int32Array, lines.length),
    slotCount: 2 ** Math.ceil(Math.log2(1.5 * mostWords)),
    entries: allocateArray(Int32Array, 3 * mostWords),
    spellings: allocateArray(Uint8Array, lines.length),
    /** The number of lines, and of bytes in `spellings`. */
    totals: allocateArray(Int32Array, 2),
  };
}

type Piece = ReturnType<typeof allocatePiece>;

function readPiece(kernel: Kernels, piece: Piece, { delimiter, decimal, quote }: Dialect): void {
  const { text, width, capacity, values, codes, places, counts, slotCount, entries, spellings, totals } =
    piece;
  const byteOf = (character?: string) => character?.charCodeAt(0) ?? NO_BYTE;
  kernel.setTableDialect(byteOf(delimiter), decimal === delimiter ? NO_BYTE : byteOf(decimal), byteOf(quote));
  kernel.startTableWords(allocate(4 * slotCount), slotCount, entries.byteOffset, spellings.byteOffset);
  const outputs = [
    values.byteOffset,
    codes.byteOffset,
    places.byteOffset,
    counts.byteOffset,
    totals.byteOffset,
  ] as const;
  kernel.readPlainLines(text.byteOffset, text.length, width, capacity, ...outputs);
}

/**
 * Owns the columns while pieces of plain text fill them. A CSV parser makes a string of every cell, which
 * takes longer than pandas needs for the whole file; the kernel makes one only for each distinct word.
 */
export class ColumnReader {
  readonly #columns: GrowingColumn[];
  #rowNumbers = new Int32Array();
  #rows = 0;
  #bytes = 0;

  constructor(
    width: number,
    /** About how many bytes are to come. It tells how much room the columns need. */
    private readonly expectedBytes: number,
    /** The number that the next line has in the file. */
    public rowNumber: number,
    /** Told of each line that is not blank and has another width. */
    private readonly onOddLine: (line: string, cells: number, rowNumber: number) => void,
  ) {
    this.#columns = Array.from({ length: width }, () => ({
      numbers: new Float64Array(),
      places: new Uint8Array(),
      codeOf: new Map(),
    }));
  }

  /**
   * Adds pieces of lines that each end in a line feed, reading them side by side. Returns how many were added:
   * it stops at the first whose quotes need a parser.
   */
  add(texts: readonly Uint8Array[], dialect: Dialect): number {
    return withScratch(() => {
      const pieces = texts.map((lines) => allocatePiece(lines, this.#columns.length));
      let added = 0;
      // While the threads read some pieces, this one adds those before them.
      for (let first = 0; first < pieces.length + PIECES_A_ROUND; first += PIECES_A_ROUND) {
        const round = pieces.slice(first, first + PIECES_A_ROUND);
        const addEarlier = () => {
          for (; added < Math.min(first, pieces.length) && pieces[added].totals[0] >= 0; added++)
            this.#addPiece(pieces[added], texts[added]);
        };
        runTasks(round.length, (kernel, task) => readPiece(kernel, round[task], dialect), addEarlier);
      }
      return added;
    });
  }

  #addPiece(
    { capacity, values, codes, places, counts, entries, spellings, totals }: Piece,
    text: Uint8Array,
  ): void {
    const start = this.#rows;
    this.#bytes += text.length;
    this.#reserve(start + Math.min(totals[0], capacity));
    this.#addLines(text, counts.subarray(0, totals[0]));
    const codeOfWord = this.#addWords(decodeText(spellings.slice(0, totals[1])), entries);
    const added = this.#rows - start;
    this.#columns.forEach((column, j) => {
      const from = j * capacity;
      column.numbers.set(values.subarray(from, from + added), start);
      column.places.set(places.subarray(from, from + added), start);
      const target = column.codes;
      if (target) for (let i = 0; i < added; i++) target[start + i] = codeOfWord[codes[from + i]];
    });
  }

  /** Makes room for as many rows as there will be if the rest is like what came so far, and some more. */
  #reserve(rows: number): void {
    if (rows <= this.#rowNumbers.length) return;
    const length = Math.ceil(rows * Math.max(1.5, (1.1 * this.expectedBytes) / this.#bytes));
    const grown = <T extends Float64Array | Int32Array | Uint8Array>(values: T) => {
      const longer = new (values.constructor as new (length: number) => T)(length);
      longer.set(values);
      return longer;
    };
    this.#rowNumbers = grown(this.#rowNumbers);
    for (const column of this.#columns) {
      column.numbers = grown(column.numbers);
      column.places = grown(column.places);
      column.codes &&= grown(column.codes);
    }
  }

  #addLines(text: Uint8Array, counts: Int32Array): void {
    let lines: string[] | undefined;
    for (let line = 0; line < counts.length; line++, this.rowNumber++) {
      if (counts[line] === this.#columns.length) {
        this.#rowNumbers[this.#rows++] = this.rowNumber;
      } else if (counts[line] > 0) {
        lines ??= decodeText(text).split("\n");
        this.onOddLine(lines[line], counts[line], this.rowNumber);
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
    const columns = this.#columns.map(({ numbers, places, codes, codeOf }) => ({
      numbers: numbers.subarray(0, this.#rows),
      places: places.subarray(0, this.#rows),
      codes: codes?.subarray(0, this.#rows),
      texts: [...codeOf.keys()],
    }));
    return { columns, rowNumbers: this.#rowNumbers.subarray(0, this.#rows) };
  }
}
