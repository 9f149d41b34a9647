import { decimalPlaces, readDecimal } from "./decimal";
import { tableWordBytes, wordNumber } from "./words";

const TAB: u32 = 0x09;
const LINE_FEED: u32 = 0x0a;
const RETURN: u32 = 0x0d;
const SPACE: u32 = 0x20;
/** The two bytes of NA. */
const NA: u32 = 0x414e;

let delimiter: u32 = 0;
let mark: u32 = 0;
let quote: u32 = 0;
/** Whether the last cell that `readAnyCell` read holds anything. */
let filled = false;

/** A space as the delimiter stands for any run of spaces and tabs. A value above 255 matches no byte. */
export function setTableDialect(delimiterByte: u32, decimalByte: u32, quoteByte: u32): void {
  delimiter = delimiterByte;
  mark = decimalByte;
  quote = quoteByte;
}

function isPadding(byte: u32): bool {
  return byte <= SPACE && (byte == SPACE || byte == RETURN || (byte == TAB && delimiter != TAB));
}

function skipPadding(start: usize): usize {
  let at = start;
  while (inline.always(isPadding(load<u8>(at)))) at++;
  return at;
}

function endsCell(byte: u32): bool {
  return byte == delimiter || byte == LINE_FEED || (delimiter == SPACE && isPadding(byte));
}

/**
 * Reads a cell that may be padded, quoted or text. Returns where its delimiter or line feed is, or 0 if its
 * quotes do more than enclose it.
 */
function readAnyCell(from: usize, column: u32, value: usize, code: usize): usize {
  let start = skipPadding(from);
  let at = start;
  let end: usize;
  if (load<u8>(at) == quote) {
    start = ++at;
    for (; load<u8>(at) != quote; at++) if (load<u8>(at) == LINE_FEED) return 0;
    end = at++;
    // R writes a missing value as NA and Namibia as "NA", so these quotes are kept.
    if (end - start == 2 && load<u16>(start) == NA) {
      start--;
      end++;
    }
    if (delimiter != SPACE) at = skipPadding(at);
    if (!endsCell(load<u8>(at))) return 0;
  } else {
    while (!inline.always(endsCell(load<u8>(at)))) at++;
    end = at;
  }
  while (end > start && inline.always(isPadding(load<u8>(end - 1)))) end--;
  filled = end > start;
  if (filled && readDecimal(start, mark, value) == end) {
    store<u32>(code, 0);
  } else {
    store<f64>(value, NaN);
    store<u32>(code, wordNumber(column, start, u32(end - start)));
  }
  return at;
}

/**
 * Turns plain lines, each ending in a line feed, into `width` columns of `capacity` rows: a float64 in
 * `values` and its decimals in `places` for a plain number, else NaN and the word's number in `codes`.
 * `counts` gets each line's number of cells: 0 if it is blank, and `width` if it made a row. Empty cells past `width` do not count.
 * Each array needs one spare column. `totals` gets the number of lines, or −1 if the text needs a CSV
 * parser, and then the bytes of the words.
 */
export function readPlainLines(
  text: usize,
  bytes: usize,
  width: u32,
  capacity: u32,
  values: usize,
  codes: usize,
  places: usize,
  counts: usize,
  totals: usize,
): void {
  store<i32>(totals, -1);
  let row: u32 = 0;
  let line = 0;
  for (let at = text; at < text + bytes; at++) {
    let cells: u32 = 0;
    let lastFilled: u32 = 0;
    while (true) {
      const column = min(cells++, width);
      const cell = column * capacity + row;
      const end = inline.always(readDecimal(at, mark, values + 8 * cell));
      if (end != 0 && inline.always(endsCell(load<u8>(end)))) {
        store<u32>(codes + 4 * cell, 0);
        lastFilled = cells;
        at = end;
      } else {
        at = readAnyCell(at, column, values + 8 * cell, codes + 4 * cell);
        if (at == 0) return;
        if (filled) lastFilled = cells;
      }
      store<u8>(places + cell, decimalPlaces);
      if (delimiter == SPACE) at = skipPadding(at);
      if (load<u8>(at) == LINE_FEED) break;
      if (delimiter != SPACE) at++;
    }
    const count = lastFilled == 0 ? 0 : max(lastFilled, min(cells, width));
    store<u32>(counts + 4 * line++, count);
    if (count == width) row++;
  }
  store<i32>(totals, line);
  store<u32>(totals, tableWordBytes(), 4);
}
