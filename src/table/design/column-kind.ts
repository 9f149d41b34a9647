import type { Survey } from "./survey.js";

export type ColumnKind = "numbers" | "categories" | "identifiers" | "dates" | "empty";

const IDENTIFIER_NAME =
  /(^|[\W_])(id|ID|Id)$|[a-z](Id|ID)$|^(id|ID)[\W_]|^(#|[Ii]ndex|Unnamed: 0|[Rr]ow_?names?)$/;
const MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
const DATE = new RegExp(
  `^(\\d{1,4}([-/.])\\d\\d?\\2\\d{2,4}|\\d\\d?:\\d\\d(:\\d\\d)?( ?[ap]m)?$|\\d\\d?[-. ]+${MONTH}[-, ]+\\d|${MONTH} \\d\\d?, \\d)`,
  "i",
);

/** A number with a qualifier or a unit: `<0.5`, `72 kg`, `1.5*`. */
const QUANTITY = /^([<>≤≥~≈]=? ?)?[-+]?\d[\d.,]*( \D{1,12}|[a-zµ°*][^\d]{0,5})?$/;

/** What a column is, for a model. A few words among numbers leave it numbers, so that they are reported. */
export function kindOf(survey: Survey): ColumnKind {
  const { table, column, words, numberCount, wordCount } = survey;
  const present = numberCount + wordCount;
  if (present === 0) return "empty";
  const isUnnamedFirst = table.header && column === table.columns[0] && column.name === "c1";
  if (
    (isUnnamedFirst || IDENTIFIER_NAME.test(column.name)) &&
    distinctValues(survey, present) > Math.max(3, 0.9 * present)
  ) {
    return "identifiers";
  }
  if (wordCount === 0) return "numbers";
  if (words.filter(({ text }) => DATE.test(text)).length > words.length / 2 && wordCount > numberCount)
    return "dates";
  if (wordCount > present / 5 && isVaried(words.length, wordCount)) {
    const isMeasured = words.filter(({ text }) => QUANTITY.test(text)).length > words.length / 2;
    return isMeasured || survey.plain.some((value) => Math.abs(value % 1) > 0) ? "numbers" : "identifiers";
  }
  if (numberCount >= wordCount) return "numbers";
  // Such as concentrations, most of which read "<LOD".
  return words.length <= 2 && distinctValues(survey, 20) > words.length + 10 ? "numbers" : "categories";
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
