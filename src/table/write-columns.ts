import { type Cell, type CsvOptions, formatCsv } from "../io/cells/write-cells.js";
import { type Column, cellAt } from "./table.js";

const PIECE_BYTES = 2 ** 18;
/** The longest that JavaScript writes a number, and a delimiter. */
const NUMBER_BYTES = 32;
const POWERS_OF_TEN = Array.from({ length: 10 }, (_, power) => 10 ** power);
const [LINE_FEED, MINUS, POINT, ZERO] = Array.from("\n-.0", (character) => character.charCodeAt(0));

/** A header, then the rows. */
export function* rowsOf(columns: readonly Column[]): Generator<Cell[]> {
  yield columns.map(({ name }) => name);
  for (let row = 0; row < columns[0].numbers.length; row++)
    yield columns.map((column) => cellAt(column, row));
}

/**
 * What `formatCsv` makes of `rowsOf`, except that numbers keep the decimals they were written with. It is several
 * times as fast, since it quotes each different text once, and makes no string of a short number.
 */
export function* csvOfColumns(columns: readonly Column[], options: CsvOptions = {}): Generator<Uint8Array> {
  const encoder = new TextEncoder();
  yield encoder.encode(formatCsv([columns.map(({ name }) => name)], options));
  const delimiter = (options.delimiter ?? ",").charCodeAt(0);
  const quoted = columns.map(({ texts }) => new Array<Uint8Array | undefined>(texts.length + 1));
  // In UTF-8, and with its quotes doubled, a character takes at most three bytes.
  const rowBytes = columns.reduce(
    (sum, { texts }) =>
      sum + NUMBER_BYTES + 3 * texts.reduce((most, { length }) => Math.max(most, length), 0),
    0,
  );
  const rows = columns[0].numbers.length;
  for (let row = 0; row < rows; ) {
    const bytes = new Uint8Array(PIECE_BYTES + rowBytes);
    let at = 0;
    for (; row < rows && at < PIECE_BYTES; row++) {
      for (let j = 0; j < columns.length; j++) {
        const { numbers, places, codes } = columns[j];
        const code = codes ? codes[row] : 0;
        if (code) {
          quoted[j][code] ??= encoder.encode(formatCsv([[cellAt(columns[j], row)]], options).slice(0, -1));
          const text = quoted[j][code] as Uint8Array;
          for (let i = 0; i < text.length; i++) bytes[at++] = text[i];
        } else at = writeNumber(bytes, at, numbers[row], places ? places[row] : 0);
        bytes[at++] = delimiter;
      }
      bytes[at - 1] = LINE_FEED;
    }
    yield bytes.subarray(0, at);
  }
}

/** Returns where the number ends. NaN is written as nothing. */
function writeNumber(bytes: Uint8Array, start: number, value: number, places: number): number {
  let at = start;
  const size = Math.abs(value);
  let digits = places < POWERS_OF_TEN.length ? (size * POWERS_OF_TEN[places] + 0.5) | 0 : 0;
  if (digits / (POWERS_OF_TEN[places] ?? Number.NaN) !== size) {
    const text = Number.isNaN(value) ? "" : String(value);
    for (let i = 0; i < text.length; i++) bytes[at++] = text.charCodeAt(i);
    return at;
  }
  if (value < 0) bytes[at++] = MINUS;
  let count = places + 1;
  while (count < POWERS_OF_TEN.length && digits >= POWERS_OF_TEN[count]) count++;
  const end = at + count + Number(places > 0);
  for (let i = end - 1; i >= at; i--) {
    if (places > 0 && i === end - 1 - places) bytes[i--] = POINT;
    const rest = (digits / 10) | 0;
    bytes[i] = ZERO + digits - 10 * rest;
    digits = rest;
  }
  return end;
}
