export type DecimalMark = "." | ",";

const PLAIN = {
  ".": /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i,
  ",": /^[-+]?(?:\d+(?:,\d+)?|,\d+)(?:e[-+]?\d+)?$/i,
};

// Groups of three, by the other mark, a space or an apostrophe; also India's 12,34,567.
const GROUPED = {
  ".": /^[-+]?[1-9]\d{0,2}(?:([,'’ \u00a0\u202f\u2009])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})(?:\.\d+)?$/,
  ",": /^[-+]?[1-9]\d{0,2}([.'’ \u00a0\u202f\u2009])\d{3}(?:\1\d{3})*(?:,\d+)?$/,
};
const HAS_LETTER = /[a-df-z]/i;
const GROUP_MARKS = { ".": /[^-+\d.]/g, ",": /[^-+\d,]/g };

/**
 * The value of a number as people write it (`-1.5e3`, `1,234.5`, `1.234,5`, `(5)` or `5-` for −5), or NaN.
 * Unlike `Number`, it takes neither an empty cell for 0 nor `0x10` for 16.
 */
export function parseNumber(cell: string, mark: DecimalMark = "."): number {
  let text = cell;
  if (!PLAIN[mark].test(text)) {
    if (HAS_LETTER.test(text)) return Number.NaN;
    // Full-width digits, and the minus signs of typesetters and of accountants.
    text = text
      .replace(/[－．０-９]/g, (wide) => wide.normalize("NFKC"))
      .trim()
      .replace(/^[−–]/, "-")
      .replace(/^\((.+)\)$|^(.+)-$/, "-$1$2");
    if (GROUPED[mark].test(text)) text = text.replace(GROUP_MARKS[mark], "");
    else if (!PLAIN[mark].test(text)) return Number.NaN;
  }
  return Number(mark === "," ? text.replace(",", ".") : text);
}

export function isNumber(cell: string): boolean {
  return !Number.isNaN(parseNumber(cell, ".")) || !Number.isNaN(parseNumber(cell, ","));
}

/** The mark that most cells prove, by being a number with it alone. `1,234` and `12` prove nothing. */
export function guessDecimalMark(cells: Iterable<string>): DecimalMark | undefined {
  let lead = 0;
  for (const cell of cells) {
    if (!/[.,]/.test(cell)) continue;
    lead += Number(Number.isNaN(parseAmount(cell, ","))) - Number(Number.isNaN(parseAmount(cell, ".")));
    if (Math.abs(lead) > 200) break;
  }
  if (lead === 0) return undefined;
  return lead > 0 ? "." : ",";
}

/** As `parseNumber`, but also what a spreadsheet's formats add: `12%` is 0.12, `$5` is 5, `($5)` is −5 and `$-` is 0. */
export function parseAmount(cell: string, mark: DecimalMark): number {
  if (!/[%\p{Sc}]/u.test(cell)) return parseNumber(cell, mark);
  const [, bracketed] = /^\((.*)\)$/.exec(cell) ?? [];
  const bare = (bracketed ?? cell).replace(/^([-−]?)(?:[A-Z]{1,2}(?=\$))?\p{Sc}\s*|\s*[%\p{Sc}]$/u, "$1");
  if (/^[-–]$/.test(bare) && !cell.includes("%")) return 0;
  if (bracketed !== undefined && /^[-+−]/.test(bare)) return Number.NaN;
  const value = (bracketed === undefined ? 1 : -1) * parseNumber(bare, mark);
  // Rounding undoes the binary error of dividing, so that 1.1% equals 0.011.
  return /%\)?$/.test(cell) ? Number((value / 100).toPrecision(15)) : value;
}
