import type { ParsedColumn } from "./parse-column.js";

export type ColumnKind = "numbers" | "categories" | "identifiers" | "dates" | "empty";

const IDENTIFIER_NAME =
  /(^|[\W_])(id|ID|Id)$|[a-z](Id|ID)$|^(id|ID|Id)[\W_]|^(patient|subject|customer|user|animal|record)id$|^(#|[Ii]ndex|Unnamed: 0|[Rr]ow_?names?)$/;
/** `No.`, `subject`, `case number`; but not `number of cases`. */
const NUMBERING_NAME =
  /^(no|nr|num|row|obs|observation|serial|case|record|sample|subject|patient|participant|respondent|customer|student|animal|cow)\.?$|^(row|serial|case|record|sample|subject|patient|participant|respondent|customer|student|animal|cow|tag|account|order|s|sl|sr)[\W_]*(no|nr|num|number|#)\.?$/i;
const MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
const DATE = new RegExp(
  `^(\\d{1,4}([-/.])\\d\\d?\\2\\d{2,4}|\\d\\d?:\\d\\d(:\\d\\d)?( ?[ap]m)?$|\\d\\d?[-. ]+${MONTH}[-, ]+\\d|${MONTH} \\d\\d?, \\d)`,
  "i",
);
const DAY = "(0[1-9]|[12]\\d|3[01])";
/** 20240301, with or without its day or a time; and 1032024 or 3012024, with the year last. */
const COMPACT_DATE = new RegExp(
  `^((19|20)\\d\\d(0[1-9]|1[0-2])(${DAY}([0-2]\\d[0-5]\\d([0-5]\\d)?)?)?|[1-3]?\\d${DAY}(19\\d\\d|20[0-4]\\d))$`,
);
const DATE_NAME = /(^|[\W_])(date|datum|fecha|dob)([\W_]|$)/i;

/** In a shorter table, any measurement is likely to differ in every row. */
const FEWEST_IDS = 20;

/** A number with a qualifier or a unit: `<0.5`, `72 kg`, `1.5*`. */
const QUANTITY = /^([<>≤≥~≈]=? ?)?[-+]?\d[\d.,]*( \D{1,12}|[a-zµ°*][^\d]{0,5})?$/;

/** What a column is, for a model. A few words among numbers leave it numbers, so that they are reported. */
export function kindOf(parsed: ParsedColumn): ColumnKind {
  const { words, numberCount, wordCount } = parsed;
  const present = numberCount + wordCount;
  if (present === 0) return "empty";
  if (holdsIds(parsed)) return "identifiers";
  if (wordCount === 0) return holdsDateNumbers(parsed) ? "dates" : "numbers";
  if (words.filter(({ text }) => DATE.test(text)).length > words.length / 2 && wordCount > numberCount)
    return "dates";
  if (wordCount > present / 5 && isVaried(words.length, wordCount)) {
    const isMeasured = words.filter(({ text }) => QUANTITY.test(text)).length > words.length / 2;
    return isMeasured || hasFractions(parsed.plain) ? "numbers" : "identifiers";
  }
  if (numberCount >= wordCount) return "numbers";
  // Such as concentrations, most of which read "<LOD".
  return words.length <= 2 && distinctValues(parsed, 20) > words.length + 10 ? "numbers" : "categories";
}

/** Fractions under such a heading are a measurement: a refractive index, or an inner diameter. */
export function isHeadedAsIds(parsed: ParsedColumn): boolean {
  const { table, column } = parsed;
  const isUnnamedFirst = table.header && column === table.columns[0] && column.name === "c1";
  const isNamed = IDENTIFIER_NAME.test(column.name) || NUMBERING_NAME.test(column.name);
  return (isUnnamedFirst || isNamed) && !hasFractions(parsed.plain);
}

/** Ids may repeat. But a few words under `site_id` are categories, and 0 and 1 under `case` are an answer. */
function holdsIds(parsed: ParsedColumn): boolean {
  if (!isHeadedAsIds(parsed)) return false;
  const { column, numberCount, wordCount } = parsed;
  const fewest = wordCount > 0 ? FEWEST_IDS : /id/i.test(column.name) ? 3 : FEWEST_IDS / 2;
  const enough = Math.min(fewest, Math.max(4, Math.floor(0.9 * (numberCount + wordCount)) + 1));
  return distinctValues(parsed, enough) >= enough;
}

/** A spreadsheet that loses a date's format shows the days since 1900. Programs write 20240301. */
function holdsDateNumbers(parsed: ParsedColumn): boolean {
  const { column, plain, spellings, numberCount } = parsed;
  const areAll = (isDate: (value: number) => boolean) =>
    plain.every((value) => Number.isNaN(value) || isDate(value)) &&
    spellings.every(({ value }) => Number.isNaN(value) || isDate(value));
  const isHeadedAsDates = DATE_NAME.test(column.name) && !/to[\W_]date/i.test(column.name);
  if (isHeadedAsDates && areAll((value) => value > 3000 && value < 73_000)) return true;
  // One measurement in ten of the right size reads as a date by chance, so several are needed.
  const isProven = () => isHeadedAsDates || (numberCount >= 8 && distinctValues(parsed, 3) >= 3);
  return areAll((value) => COMPACT_DATE.test(String(value))) && isProven();
}

/** Whether whole numbers count the rows, or are long codes, nearly all different, in a first column without a heading. */
export function numbersTheRows(parsed: ParsedColumn): boolean {
  const { table, column, plain } = parsed;
  if (table.rows < FEWEST_IDS) return false;
  const isFirst = column === table.columns[0];
  // A count from 1990 or from 18 is of years.
  const startsAsCounter = (isFirst && plain[0] > 2200) || /^(0|1|10+[01])$/.test(String(plain[0]));
  if (startsAsCounter && plain.every((value, row) => value === plain[0] + row)) return true;
  if (!isFirst || !plain.every(Number.isInteger)) return false;
  const isShuffledCounter = plain.every((value) => value >= 0 && value <= table.rows);
  const areLongCodes =
    !table.header && plain.every((value) => value >= 1000) && plain.some((value) => value % 10);
  if (!isShuffledCounter && !areLongCodes) return false;
  return distinctValues(parsed, table.rows) >= (isShuffledCounter ? 1 : 0.9) * table.rows;
}

export function hasFractions(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (values[i] > Math.floor(values[i])) return true;
  return false;
}

function isVaried(distinct: number, cells: number): boolean {
  return (distinct >= 5 && distinct > 0.8 * cells) || (distinct > 20 && distinct > cells / 2);
}

/** The number of different values, counted no further than `enough`. */
export function distinctValues({ plain, spellings }: ParsedColumn, enough: number): number {
  const written = spellings.filter(({ kind }) => kind !== "missing" && kind !== "gap");
  const seen = new Set<number | string>(
    written.map(({ text, value }) => (Number.isNaN(value) ? text.toLowerCase() : value)),
  );
  for (let row = 0; row < plain.length && seen.size < enough; row++)
    if (!Number.isNaN(plain[row])) seen.add(plain[row]);
  return seen.size;
}
