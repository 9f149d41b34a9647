import { InputError } from "../../core/input-error.js";
import { quote, quoteList } from "../../core/wording.js";
import { compareLabels } from "../../logistic/index.js";
import { levelFinder } from "../../score/cells.js";
import type { LetterCase, Level } from "../../score/model.js";
import { spellingAt } from "../table.js";
import { cellError, checkComputed, numbersOf, type ParsedColumn, type Spelling } from "./parse-column.js";

export interface Categories {
  /** Numbers by value, then words alphabetically. */
  readonly levels: Level[];
  /** Each row's index in `levels`, or NaN if it is missing. */
  readonly values: Float64Array;
}

/** Where case may carry meaning: short codes other than the usual answers, and genotypes such as `AaBb`. */
const CASE_MAY_MATTER = /^(?!([mfynt]|no|ok|ja|si)$)(\p{L}{1,2}|((\p{L})\4)+)$/u;

/** Ways to give one answer. */
const SYNONYMS = [
  /^(y|yes|t|true|1|ja|oui|s[ií])$/,
  /^(n|no|false|0|nein|non)$/,
  /^(m|male|man)$/,
  /^(f|female|woman)$/,
  /^(\+|pos|positive)$/,
  /^(neg|negative)$/,
];
/** A column with more levels is no question with a few answers. */
const MOST_ANSWERS = 8;

export interface CategoryOptions {
  readonly letterCase?: LetterCase;
  /** Whether the user called the column categorical. Numbers such as 250.10 or 007 are then codes. */
  readonly declared?: boolean;
}

export function categoriesOf(parsed: ParsedColumn, options: CategoryOptions, notes: string[]): Categories {
  checkComputed(parsed);
  const { column, spellings } = parsed;
  const areCodes = options.declared && spellingMatters(parsed);
  const isLongCode = ({ text }: Spelling) => /^\d{16}/.test(text);
  const isNumeric =
    parsed.wordCount === 0 && parsed.numberCount > 0 && !areCodes && !spellings.some(isLongCode);
  const numbers = isNumeric ? numbersOf(parsed) : parsed.plain;
  const wordOfCode = isNumeric
    ? new Map<number, string>()
    : mergeSpellings(parsed, options.letterCase, notes);
  const levelAt = (row: number) => (areCodes ? spellingAt(column, row) : numbers[row]);

  const seen = new Set<Level>(wordOfCode.values());
  for (let row = 0; row < numbers.length; row++) if (!Number.isNaN(numbers[row])) seen.add(levelAt(row));
  const levels = [...seen].sort(compareLabels);
  const indexOf = new Map(levels.map((level, index) => [level, index]));
  const indexOfCode = new Float64Array(column.texts.length + 1).fill(Number.NaN);
  for (const [code, word] of wordOfCode) indexOfCode[code] = indexOf.get(word) ?? Number.NaN;

  const { codes } = column;
  const values = new Float64Array(numbers.length);
  for (let row = 0; row < values.length; row++)
    values[row] = Number.isNaN(numbers[row])
      ? indexOfCode[codes?.[row] ?? 0]
      : (indexOf.get(levelAt(row)) ?? 0);
  return { levels, values };
}

/** Whether a code starts with a zero, or two that are spelt differently have one value. */
function spellingMatters({ column, plain, spellings }: ParsedColumn): boolean {
  const numbers = spellings.filter(({ kind, text }) => kind === "number" && /^[\d.]+$/.test(text));
  if (numbers.some(({ text }) => /^0\d/.test(text))) return true;
  const placesOf = new Map<number, number>();
  const isOtherSpelling = (value: number, places: number) => {
    if (!placesOf.has(value)) placesOf.set(value, places);
    return placesOf.get(value) !== places;
  };
  return (
    numbers.some(({ text, value }) => isOtherSpelling(value, text.split(".")[1]?.length ?? 0)) ||
    plain.some((value, row) => !Number.isNaN(value) && isOtherSpelling(value, column.places?.[row] ?? 0))
  );
}

/** Refuses `Y` beside `Yes`. Among classes, any initial beside its word is suspect. */
export function checkNoSynonyms(
  { table, column }: ParsedColumn,
  levels: readonly Level[],
  areClasses = false,
): void {
  if (levels.length < 3 || levels.length > MOST_ANSWERS) return;
  const areAlike = (short: string, long: string) =>
    SYNONYMS.some((answer) => answer.test(short) && answer.test(long)) ||
    long === `${short}.` ||
    (areClasses && /^\p{L}$/u.test(short) && /^\p{L}{4}/u.test(long) && long.startsWith(short));
  const folded = levels.map((level) => String(level).toLowerCase());
  for (const [i, long] of folded.entries()) {
    const other = folded.findIndex((short) => short !== long && long.length > 1 && areAlike(short, long));
    if (other < 0) continue;
    throw new InputError("ambiguous-category", {
      at: { file: table.name, column: column.name },
      problem: `${quote(levels[other])} and ${quote(levels[i])} seem to be one answer, spelt in two ways`,
      remedy: "Spell them alike. If they do differ, name the column in `categorical`.",
    });
  }
}

/** Gives `Male`, `male` and `MALE` the commonest of their spellings. */
function mergeSpellings(
  parsed: ParsedColumn,
  letterCase: LetterCase | undefined,
  notes: string[],
): Map<number, string> {
  const present = parsed.spellings.filter(({ kind }) => kind !== "missing");
  const usual = new Map<string, string>();
  const wordOfCode = new Map<number, string>();
  let example: string | undefined;
  for (const spelling of present.sort((a, b) => b.count - a.count || compareLabels(a.text, b.text))) {
    const key = letterCase === "keep" ? spelling.text : spelling.text.toLowerCase();
    const word = usual.get(key) ?? spelling.text;
    if (word !== spelling.text && !letterCase && CASE_MAY_MATTER.test(key)) {
      const problem = `${quote(spelling.text)} and ${quote(word)} may be one category or two`;
      const remedy = "Pass `letterCase: ignore` for one, or `letterCase: keep` for two.";
      throw cellError(parsed, spelling, "ambiguous-case", problem, remedy);
    }
    if (word !== spelling.text) example ??= `${quote(spelling.text)} is read as ${quote(word)}`;
    usual.set(key, word);
    wordOfCode.set(spelling.code, word);
  }
  if (example && !letterCase)
    notes.push(`Letter case is ignored in ${quote(parsed.column.name)}: ${example}.`);
  return wordOfCode;
}

/** The categories of some rows only: a level that none of them has would be a term without data. */
export function keepRows({ levels, values }: Categories, rows: Int32Array): Categories {
  const isUsed = new Uint8Array(levels.length);
  for (let i = 0; i < rows.length; i++) isUsed[values[rows[i]]] = 1;
  if (!isUsed.includes(0)) return { levels, values };
  let used = 0;
  const newIndex = Array.from(isUsed, (flag) => (flag ? used++ : Number.NaN));
  return {
    levels: levels.filter((_, index) => isUsed[index]),
    values: values.map((index) => newIndex[index]),
  };
}

/** Moves a level to the front. */
export function withReference(
  { levels, values }: Categories,
  reference: Level | undefined,
  { table, column }: ParsedColumn,
): Categories {
  if (reference === undefined) return { levels, values };
  const first = levelFinder(levels)(reference);
  if (first < 0) {
    throw new InputError("no-such-level", {
      at: { file: table.name, column: column.name },
      problem: `no row has the reference level ${quote(reference)}`,
      remedy: `Choose one of ${quoteList(levels)}.`,
    });
  }
  return {
    levels: [levels[first], ...levels.toSpliced(first, 1)],
    values: values.map((index) => (index === first ? 0 : index + Number(index < first))),
  };
}
