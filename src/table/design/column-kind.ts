import type { Survey } from "./survey.js";

export type ColumnKind = "numbers" | "categories" | "identifiers" | "dates" | "empty";

const IDENTIFIER_NAME =
  /(^|[\W_])(id|ID|Id)$|[a-z](Id|ID)$|^(id|ID)[\W_]|^(#|[Ii]ndex|Unnamed: 0|[Rr]ow_?names?)$/;
/** `No.`, `subject`, `case number`; but not `number of cases`. */
const NUMBERING_NAME =
  /^(no|nr|num|row|obs|observation|serial|case|record|sample|subject|patient|participant|respondent|customer|student)\.?$|^(row|serial|case|record|sample|subject|patient|participant|respondent|customer|student|account|order|s|sl|sr)[\W_]*(no|nr|num|number|#)\.?$/i;
const MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
const DATE = new RegExp(
  `^(\\d{1,4}([-/.])\\d\\d?\\2\\d{2,4}|\\d\\d?:\\d\\d(:\\d\\d)?( ?[ap]m)?$|\\d\\d?[-. ]+${MONTH}[-, ]+\\d|${MONTH} \\d\\d?, \\d)`,
  "i",
);
const DATE_NAME = /(^|[\W_])(date|datum|fecha|dob)([\W_]|$)/i;

/** In a shorter table, any measurement is likely to differ in every row. */
const FEWEST_IDS = 20;

/** A number with a qualifier or a unit: `<0.5`, `72 kg`, `1.5*`. */
const QUANTITY = /^([<>≤≥~≈]=? ?)?[-+]?\d[\d.,]*( \D{1,12}|[a-zµ°*][^\d]{0,5})?$/;

/** What a column is, for a model. A few words among numbers leave it numbers, so that they are reported. */
export function kindOf(survey: Survey): ColumnKind {
  const { words, numberCount, wordCount } = survey;
  const present = numberCount + wordCount;
  if (present === 0) return "empty";
  if (isHeadedAsIds(survey) && distinctValues(survey, present) > Math.max(3, 0.9 * present))
    return "identifiers";
  if (wordCount === 0) return holdsDateNumbers(survey) ? "dates" : "numbers";
  if (words.filter(({ text }) => DATE.test(text)).length > words.length / 2 && wordCount > numberCount)
    return "dates";
  if (wordCount > present / 5 && isVaried(words.length, wordCount)) {
    const isMeasured = words.filter(({ text }) => QUANTITY.test(text)).length > words.length / 2;
    return isMeasured || hasFractions(survey) ? "numbers" : "identifiers";
  }
  if (numberCount >= wordCount) return "numbers";
  // Such as concentrations, most of which read "<LOD".
  return words.length <= 2 && distinctValues(survey, 20) > words.length + 10 ? "numbers" : "categories";
}

/** Fractions under such a heading are a measurement: a refractive index, or an inner diameter. */
function isHeadedAsIds(survey: Survey): boolean {
  const { table, column } = survey;
  const isUnnamedFirst = table.header && column === table.columns[0] && column.name === "c1";
  const isNamed = IDENTIFIER_NAME.test(column.name) || NUMBERING_NAME.test(column.name);
  return (isUnnamedFirst || isNamed) && !hasFractions(survey);
}

/** A spreadsheet that loses a date's format shows the days since 1900. Programs write 20240301. */
function holdsDateNumbers({ column, plain, spellings }: Survey): boolean {
  const isDate = (value: number) => (value > 3000 && value < 73_000) || (value > 19e6 && value < 21e6);
  const isHeadedAsDates = DATE_NAME.test(column.name) && !/to[\W_]date/i.test(column.name);
  return (
    isHeadedAsDates &&
    plain.every((value) => Number.isNaN(value) || isDate(value)) &&
    spellings.every(({ value }) => Number.isNaN(value) || isDate(value))
  );
}

/** Whether a first column of whole numbers, nearly all different, counts the rows or holds long codes. */
export function mayBeIds(survey: Survey): boolean {
  const { table, column, plain } = survey;
  if (column !== table.columns[0] || table.columns.length < 3 || table.rows < FEWEST_IDS) return false;
  if (plain.every((value, row) => value === plain[0] + row) && (plain[0] === 0 || plain[0] === 1))
    return true;
  const isLong = !table.header && plain.every((value) => Number.isInteger(value) && value >= 1000);
  return isLong && distinctValues(survey, table.rows) > 0.9 * table.rows;
}

export function hasFractions({ plain }: Survey): boolean {
  return plain.some((value) => Math.abs(value % 1) > 0);
}

function isVaried(distinct: number, cells: number): boolean {
  return (distinct >= 5 && distinct > 0.8 * cells) || (distinct > 20 && distinct > cells / 2);
}

/** The number of different values, counted no further than `enough`. */
export function distinctValues({ plain, spellings }: Survey, enough: number): number {
  const written = spellings.filter(({ kind }) => kind !== "missing" && kind !== "gap");
  const seen = new Set<number | string>(
    written.map(({ text, value }) => (Number.isNaN(value) ? text.toLowerCase() : value)),
  );
  for (let row = 0; row < plain.length && seen.size < enough; row++)
    if (!Number.isNaN(plain[row])) seen.add(plain[row]);
  return seen.size;
}
