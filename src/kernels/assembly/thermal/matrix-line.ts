import { readDecimal } from "../table/decimal";

const TAB: u32 = 0x09;
const LINE_FEED: u32 = 0x0a;
const RETURN: u32 = 0x0d;
const SPACE: u32 = 0x20;

function skipBlanks(start: usize, delimiter: u32): usize {
  let at = start;
  while (true) {
    const byte: u32 = load<u8>(at);
    if (byte != SPACE && byte != RETURN && (byte != TAB || delimiter == TAB)) return at;
    at++;
  }
}

/**
 * Reads one line, which ends in a line feed, into float64 `values`, with NaN for an empty cell. Returns the
 * number of cells, or 0 if one of them is not a plain number. A space as delimiter stands for any blanks.
 */
export function readMatrixLine(line: usize, delimiter: u32, mark: u32, values: usize): u32 {
  let at = line;
  let cells: u32 = 0;
  while (true) {
    const target = values + 8 * cells++;
    at = inline.always(skipBlanks(at, delimiter));
    let end = at;
    if (load<u8>(at) == delimiter || load<u8>(at) == LINE_FEED) {
      store<f64>(target, NaN);
    } else {
      end = inline.always(readDecimal(at, mark, target));
      if (end == 0) return 0;
    }
    at = inline.always(skipBlanks(end, delimiter));
    if (load<u8>(at) == LINE_FEED) return cells;
    if (load<u8>(at) == delimiter) at++;
    else if (delimiter != SPACE || at == end) return 0;
  }
}
