import { InputError } from "../../core/input-error.js";
import { counted, quote } from "../../core/wording.js";
import { CURRENCY_SIGN, guessDecimalMark, parseAmount } from "../../io/cells/numbers.js";
import { fold, isMissing, isMissingNumber, tidy } from "../../io/cells/spelling.js";
import type { Column, Table } from "../table.js";

/** One distinct cell that is not a plain number. */
export interface Spelling {
  readonly text: string;
  /** What `Column.codes` holds for it. */
  readonly code: number;
  readonly count: number;
  /** A gap, such as `-`, is missing among numbers and a category among words. */
  readonly kind: "number" | "ambiguous" | "word" | "gap" | "missing";
  /** NaN unless it is a number. */
  readonly value: number;
}

/** What a column's cells are, one by one. */
export interface Survey {
  readonly table: Table;
  readonly column: Column;
  /** The column's plain numbers, with NaN also for those that the user declared missing. */
  readonly plain: Float64Array;
  readonly spellings: readonly Spelling[];
  readonly words: readonly Spelling[];
  readonly numberCount: number;
  readonly wordCount: number;
}

const total = (spellings: readonly Spelling[]) => spellings.reduce((sum, { count }) => sum + count, 0);

export function surveyColumn(table: Table, column: Column, missing: readonly string[] = []): Survey {
  const counts = new Int32Array(column.texts.length + 1);
  const { codes = [] } = column;
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  const texts = column.texts.map(tidy);
  // Outside the countries that separate cells by semicolons, a point among digits is a decimal point.
  const mark = guessDecimalMark(texts) ?? table.decimal;
  const trustsPoint = table.delimiter !== ";";
  const missingWords = new Set(missing.map(fold));
  const missingNumbers = new Set(missing.map((text) => parseAmount(text, ".")).filter(Number.isFinite));

  const read = (text: string): Pick<Spelling, "kind" | "value"> => {
    const none = Number.NaN;
    if (isMissing(text) || missingWords.has(text.toLowerCase())) return { kind: "missing", value: none };
    if (isMissingNumber(text)) return { kind: "gap", value: none };
    const [byPoint, byComma] = [parseAmount(text, "."), parseAmount(text, ",")];
    const isAmbiguous = Math.abs(byPoint - byComma) > 0;
    if (isAmbiguous && !mark && !(trustsPoint && text.includes(".")))
      return { kind: "ambiguous", value: none };
    const value = Number.isNaN(byPoint) || (isAmbiguous && mark === ",") ? byComma : byPoint;
    if (missingNumbers.has(value)) return { kind: "missing", value: none };
    return Number.isFinite(value) ? { kind: "number", value } : { kind: "word", value: none };
  };
  const spellings = texts
    .map((text, i) => {
      const { kind, value } = read(text);
      return { text, code: i + 1, count: counts[i + 1], kind, value };
    })
    .filter(({ count }) => count > 0);
  const plain = missingNumbers.size
    ? column.numbers.map((value) => (missingNumbers.has(value) ? Number.NaN : value))
    : column.numbers;
  const plainCount = column.codes || missingNumbers.size ? countNumbers(plain) : table.rows;
  const words = spellings.filter(({ kind }) => kind === "word");
  const numberCount =
    plainCount + total(spellings.filter(({ kind }) => kind === "number" || kind === "ambiguous"));
  return { table, column, plain, spellings, words, numberCount, wordCount: total(words) };
}

function countNumbers(values: Float64Array): number {
  let count = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) count++;
  return count;
}

/** A fault in the first cell that has a spelling. */
export function cellError(
  { table, column }: Survey,
  { code }: Spelling,
  errorCode: string,
  problem: string,
  remedy: string,
): InputError {
  const row = table.rowNumbers[column.codes?.indexOf(code) ?? 0];
  return new InputError(errorCode, { at: { file: table.name, row, column: column.name }, problem, remedy });
}

/** A column as numbers, with NaN for what is missing. A word, or a number that could be read in two ways, is refused. */
export function numbersOf(survey: Survey, { couldBeCategories = false } = {}): Float64Array {
  const { column, plain, spellings, words, wordCount } = survey;
  if (words.length > 0) {
    const others =
      wordCount > 1 ? ` (nor ${wordCount === 2 ? "is" : "are"} ${counted(wordCount - 1, "more cell")})` : "";
    const instead = couldBeCategories ? " Or name the column in `categorical` or `exclude`." : "";
    const remedy = `Correct the cell, or pass \`missing: ${quote(words[0].text)}\` to treat it as missing.${instead}`;
    throw cellError(
      survey,
      words[0],
      "stray-word",
      `${quote(words[0].text)} is not a number${others}`,
      remedy,
    );
  }
  const ambiguous = spellings.find(({ kind }) => kind === "ambiguous");
  if (ambiguous) {
    const [byPoint, byComma] = [parseAmount(ambiguous.text, "."), parseAmount(ambiguous.text, ",")];
    const remedy = `Pass \`decimal: "."\` to read it as ${byPoint}, or \`decimal: ","\` to read it as ${byComma}.`;
    throw cellError(
      survey,
      ambiguous,
      "ambiguous-number",
      `${quote(ambiguous.text)} can be read in two ways`,
      remedy,
    );
  }
  const written = spellings.filter(({ kind }) => kind === "number");
  if (!column.codes || written.length === 0) return plain;
  checkOneUnit(survey, written);
  const valueOfCode = new Float64Array(column.texts.length + 1).fill(Number.NaN);
  for (const { code, value } of written) valueOfCode[code] = value;
  const { codes } = column;
  return plain.map((value, row) => (codes[row] ? valueOfCode[codes[row]] : value));
}

/** `15` beside `12%` may be 15 or 0.15, and dollars do not add to euros. */
function checkOneUnit(survey: Survey, written: readonly Spelling[]): void {
  const percent = written.find(({ text }) => text.includes("%"));
  const isBare = ({ text, value }: Spelling) => value !== 0 && !text.includes("%");
  const remedy = "Write every number of the column in the same unit.";
  if (percent && (written.some(isBare) || survey.plain.some((value) => Math.abs(value) > 0))) {
    throw cellError(
      survey,
      percent,
      "mixed-units",
      `${quote(percent.text)} is a percentage, but other cells are not`,
      remedy,
    );
  }
  const signOf = ({ text }: Spelling) => CURRENCY_SIGN.exec(text)?.[0];
  const priced = written.filter(signOf);
  const foreign = priced.find((spelling) => signOf(spelling) !== signOf(priced[0]));
  if (foreign) {
    throw cellError(
      survey,
      foreign,
      "mixed-units",
      `${quote(foreign.text)} is in another currency than ${quote(priced[0].text)}`,
      remedy,
    );
  }
}
