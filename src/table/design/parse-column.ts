import { InputError } from "../../core/input-error.js";
import { once } from "../../core/once.js";
import { counted, quote } from "../../core/wording.js";
import { type DecimalMark, guessDecimalMark, parseAmount } from "../../io/cells/numbers.js";
import { fold, isMissing, isMissingNumber, tidy, UNSAVED_FORMULA } from "../../io/cells/spelling.js";
import { readAsFitted, unitOf } from "../../score/cells.js";
import type { Feature, LetterCase, Level } from "../../score/model.js";
import { type Column, QUOTED_NA, spellingAt, type Table } from "../table.js";
import type { CellMeanings } from "./options.js";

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
export interface ParsedColumn {
  readonly table: Table;
  readonly column: Column;
  /** The column's plain numbers, with NaN also for those that the user declared missing. */
  readonly plain: Float64Array;
  readonly spellings: readonly Spelling[];
  readonly words: readonly Spelling[];
  readonly numberCount: number;
  readonly wordCount: number;
  /** The decimal mark, if it is a comma or a number could have been read in two ways. */
  readonly decimal?: DecimalMark;
}

const total = (spellings: readonly Spelling[]) => spellings.reduce((sum, { count }) => sum + count, 0);

/** `fitted` is the column as a model knew it, which settles what a few new rows leave open. */
export function parseColumn(
  table: Table,
  column: Column,
  meanings: CellMeanings,
  fitted?: Feature,
): ParsedColumn {
  const { missing = [], notMissing = [] } = meanings;
  const counts = new Int32Array(column.texts.length + 1);
  const { codes = [] } = column;
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  const texts = column.texts.map(tidy);
  const missingWords = new Set(missing.map(fold));
  const missingNumbers = new Set(missing.map((text) => parseAmount(text, ".")).filter(Number.isFinite));
  const keptWords = new Set(notMissing.map(fold));
  if (fitted?.levels?.includes("NA") && !column.texts.includes(QUOTED_NA)) keptWords.add("na");
  const source = column.source ?? table;
  const proven = guessDecimalMark(texts) ?? source.decimal;
  const hasHundreds = once(() => column.numbers.some((value) => Math.abs(value) >= 100));
  let decimal: DecimalMark | undefined = proven === "," ? proven : undefined;

  const markOf = (text: string) => {
    if (proven) return proven;
    return fitted && readAsFitted(fitted, text)
      ? fitted.decimal
      : customaryMark(text, source.delimiter, hasHundreds);
  };
  const read = (text: string, written: string): Pick<Spelling, "kind" | "value"> => {
    const value = Number.NaN;
    if (missingWords.has(text.toLowerCase()) || text === UNSAVED_FORMULA) return { kind: "missing", value };
    if (isMissingNumber(text) && !keptWords.has(text.toLowerCase()))
      return { kind: isMissing(text) && written !== QUOTED_NA ? "missing" : "gap", value };
    const [byPoint, byComma] = [parseAmount(text, "."), parseAmount(text, ",")];
    let number = Number.isNaN(byPoint) ? byComma : byPoint;
    if (Math.abs(byPoint - byComma) > 0) {
      decimal = markOf(text);
      if (!decimal) return { kind: "ambiguous", value };
      number = decimal === "," ? byComma : byPoint;
    }
    if (missingNumbers.has(number)) return { kind: "missing", value };
    return Number.isFinite(number) ? { kind: "number", value: number } : { kind: "word", value };
  };
  const spellings = texts
    .map((text, i) => {
      const { kind, value } = read(text, column.texts[i]);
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
  return { table, column, plain, spellings, words, numberCount, wordCount: total(words), decimal };
}

/** The mark of a number such as 1.297 in a table that proves none, if custom leaves no doubt. */
function customaryMark(
  text: string,
  delimiter: string | undefined,
  hasHundreds: () => boolean,
): "." | undefined {
  // Semicolons separate cells in the countries that write a decimal comma.
  if (delimiter === ";") return undefined;
  if (/^[-(]*(US)?[$£¥₹]/.test(text) || (delimiter === "," && /^[-(]*\p{Sc}[^.]*$/u.test(text))) return ".";
  // Beside 967, or with a euro sign, a point may well group thousands.
  return text.includes(".") && !/\p{Sc}/u.test(text) && !hasHundreds() ? "." : undefined;
}

/** Refuses a column that cannot be used until a spreadsheet has computed it. */
export function checkComputed(parsed: ParsedColumn): void {
  const unsaved = parsed.spellings.find(({ text }) => text === UNSAVED_FORMULA);
  if (!unsaved) return;
  const remedy = "Open the workbook in a spreadsheet and save it again, which computes them.";
  throw cellError(parsed, unsaved, "unsaved-formulas", "the formulas have no saved results", remedy);
}

/** Gives what names a row's subject or set, such that `Cow 7` equals `cow 7` and `007` equals 7. Undefined if missing. */
export function keyReader(parsed: ParsedColumn, letterCase?: LetterCase): (row: number) => Level | undefined {
  const { column, plain, spellings } = parsed;
  const keyOfCode = new Array<Level | undefined>(column.texts.length + 1);
  for (const { code, kind, text, value } of spellings) {
    if (kind === "missing" || (kind === "gap" && text !== "NA")) continue;
    keyOfCode[code] = Number.isSafeInteger(value) ? value : letterCase === "keep" ? text : text.toLowerCase();
  }
  return (row) => {
    if (Number.isNaN(plain[row])) return keyOfCode[column.codes?.[row] ?? 0];
    return Number.isInteger(plain[row]) ? plain[row] : spellingAt(column, row);
  };
}

/** Each row's number among the column's different values, or NaN if it is missing. */
export function groupsOf(
  parsed: ParsedColumn,
  { letterCase }: Pick<CellMeanings, "letterCase">,
): Float64Array {
  const keyAt = keyReader(parsed, letterCase);
  const numbers = new Map<Level | undefined, number>([[undefined, Number.NaN]]);
  return parsed.plain.map((_, row) => {
    const key = keyAt(row);
    if (!numbers.has(key)) numbers.set(key, numbers.size - 1);
    return numbers.get(key) as number;
  });
}

function countNumbers(values: Float64Array): number {
  let count = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) count++;
  return count;
}

/** A fault in the first cell that has a spelling. */
export function cellError(
  { table, column }: ParsedColumn,
  { code }: Spelling,
  errorCode: string,
  problem: string,
  remedy: string,
): InputError {
  const row = table.rowNumbers[column.codes?.indexOf(code) ?? 0];
  return new InputError(errorCode, { at: { file: table.name, row, column: column.name }, problem, remedy });
}

/** A column as numbers, with NaN for what is missing. A word, or a number that could be read in two ways, is refused. */
export function numbersOf(parsed: ParsedColumn, { couldBeCategories = false } = {}): Float64Array {
  const { column, plain, spellings, words, wordCount } = parsed;
  checkComputed(parsed);
  if (words.length > 0) {
    const others =
      wordCount > 1 ? ` (nor ${wordCount === 2 ? "is" : "are"} ${counted(wordCount - 1, "more cell")})` : "";
    const instead = couldBeCategories ? " Or name the column in `categorical` or `exclude`." : "";
    const remedy = `Correct the cell, or pass \`missing: ${quote(words[0].text)}\` to treat it as missing.${instead}`;
    const problem = `${quote(words[0].text)} is not a number${others}`;
    throw cellError(parsed, words[0], "stray-word", problem, remedy);
  }
  checkOneReading(parsed);
  const written = spellings.filter(({ kind }) => kind === "number");
  if (!column.codes || written.length === 0) return plain;
  checkOneUnit(parsed, written);
  const valueOfCode = new Float64Array(column.texts.length + 1).fill(Number.NaN);
  for (const { code, value } of written) valueOfCode[code] = value;
  const { codes } = column;
  return plain.map((value, row) => (codes[row] ? valueOfCode[codes[row]] : value));
}

function checkOneReading(parsed: ParsedColumn): void {
  const { table, column, spellings } = parsed;
  const ambiguous = spellings.find(({ kind }) => kind === "ambiguous");
  const row = ambiguous ? Number(column.codes?.indexOf(ambiguous.code)) : firstOfThousands(parsed);
  if (row < 0) return;
  const text = ambiguous?.text ?? spellingAt(column, row).replace(".", table.decimal ?? ".");
  throw new InputError("ambiguous-number", {
    at: { file: table.name, row: table.rowNumbers[row], column: column.name },
    problem: `${quote(text)} can be read in two ways`,
    remedy: `Pass \`decimal: "."\` to read it as ${parseAmount(text, ".")}, or \`decimal: ","\` to read it as ${parseAmount(text, ",")}.`,
  });
}

/** Other columns may prove a decimal mark that one column, with 916 beside 3.928 and nothing else, uses for thousands. */
function firstOfThousands({ table, column: { places, source }, plain }: ParsedColumn): number {
  if (!places || source || table.isDecimalGiven || table.delimiter === undefined) return -1;
  const fits = (value: number, row: number) =>
    Math.abs(value) < 1000 && (places[row] === 0 || (places[row] === 3 && Math.abs(value) >= 1));
  const first = places.indexOf(3);
  if (first < 0 || !plain.every((value, row) => Number.isNaN(value) || fits(value, row))) return -1;
  const hasHundreds = plain.some((value, row) => places[row] === 0 && Math.abs(value) >= 100);
  return hasHundreds ? plain.findIndex((value, row) => places[row] === 3 && !Number.isNaN(value)) : -1;
}

/** `15` beside `12%` may be 15 or 0.15, and dollars do not add to euros. */
function checkOneUnit(parsed: ParsedColumn, written: readonly Spelling[]): void {
  const percent = written.find(({ text }) => text.includes("%"));
  const isBare = ({ text, value }: Spelling) => value !== 0 && !text.includes("%");
  const remedy = "Write every number of the column in the same unit.";
  if (percent && (written.some(isBare) || parsed.plain.some((value) => Math.abs(value) > 0))) {
    const problem = `${quote(percent.text)} is a percentage, but other cells are not`;
    throw cellError(parsed, percent, "mixed-units", problem, remedy);
  }
  const signOf = ({ text }: Spelling) => unitOf(text);
  const priced = written.filter(signOf);
  const foreign = priced.find((spelling) => signOf(spelling) !== signOf(priced[0]));
  if (!foreign) return;
  const problem = `${quote(foreign.text)} is in another currency than ${quote(priced[0].text)}`;
  throw cellError(parsed, foreign, "mixed-units", problem, remedy);
}
