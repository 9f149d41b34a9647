import { quote } from "../../core/wording.js";
import { parseAmount } from "../../io/cells/numbers.js";
import { fold } from "../../io/cells/spelling.js";
import { compareLabels } from "../../logistic/labels.js";
import { cellError, numbersOf, type Spelling, type Survey } from "./survey.js";

export type Level = number | string;

/** Whether categories that differ only in letter case are different ones. */
export type LetterCase = "keep" | "ignore";

export interface Categories {
  /** Numbers by value, then words alphabetically. */
  readonly levels: Level[];
  /** Each row's index in `levels`, or NaN if it is missing. */
  readonly values: Float64Array;
}

/** Where case may carry meaning: short codes other than the usual answers, and genotypes such as `AaBb`. */
const CASE_MAY_MATTER = /^(?!([mfynt]|no|ok|ja|si)$)(\p{L}{1,2}|((\p{L})\4)+)$/u;

export function categoriesOf(
  survey: Survey,
  letterCase: LetterCase | undefined,
  notes: string[],
): Categories {
  const isLongCode = ({ text }: Spelling) => /^\d{16}/.test(text);
  const isNumeric = survey.wordCount === 0 && survey.numberCount > 0 && !survey.spellings.some(isLongCode);
  const numbers = isNumeric ? numbersOf(survey) : survey.plain;
  const wordOfCode = isNumeric ? new Map<number, string>() : mergeSpellings(survey, letterCase, notes);

  const seen = new Set<Level>(wordOfCode.values());
  for (let row = 0; row < numbers.length; row++) if (!Number.isNaN(numbers[row])) seen.add(numbers[row]);
  const levels = [...seen].sort(compareLabels);
  const indexOf = new Map(levels.map((level, index) => [level, index]));
  const indexOfCode = new Float64Array(survey.column.texts.length + 1).fill(Number.NaN);
  for (const [code, word] of wordOfCode) indexOfCode[code] = indexOf.get(word) ?? Number.NaN;

  const { codes } = survey.column;
  const values = new Float64Array(numbers.length);
  for (let row = 0; row < values.length; row++) {
    values[row] = Number.isNaN(numbers[row])
      ? indexOfCode[codes?.[row] ?? 0]
      : (indexOf.get(numbers[row]) ?? 0);
  }
  return { levels, values };
}

/** Gives `Male`, `male` and `MALE` the commonest of their spellings. */
function mergeSpellings(
  survey: Survey,
  letterCase: LetterCase | undefined,
  notes: string[],
): Map<number, string> {
  const present = survey.spellings.filter(({ kind }) => kind !== "missing");
  const usual = new Map<string, string>();
  const wordOfCode = new Map<number, string>();
  let example: string | undefined;
  for (const spelling of present.sort((a, b) => b.count - a.count || compareLabels(a.text, b.text))) {
    const key = letterCase === "keep" ? spelling.text : spelling.text.toLowerCase();
    const word = usual.get(key) ?? spelling.text;
    if (word !== spelling.text && !letterCase && CASE_MAY_MATTER.test(key)) {
      const problem = `${quote(spelling.text)} and ${quote(word)} may be one category or two`;
      throw cellError(
        survey,
        spelling,
        "ambiguous-case",
        problem,
        "Pass `letterCase: ignore` for one, or `letterCase: keep` for two.",
      );
    }
    if (word !== spelling.text) example ??= `${quote(spelling.text)} is read as ${quote(word)}`;
    usual.set(key, word);
    wordOfCode.set(spelling.code, word);
  }
  if (example && !letterCase)
    notes.push(`Letter case is ignored in ${quote(survey.column.name)}: ${example}.`);
  return wordOfCode;
}

/** Finds a value among levels: as written, else as a number, else whatever its case. −1 if it is not there. */
export function levelFinder(levels: readonly Level[], letterCase?: LetterCase): (value: Level) => number {
  const looseKey = (level: Level) => {
    if (typeof level === "number") return level;
    const number = parseAmount(level, ".");
    if (Math.abs(number) < 1e15) return number;
    return letterCase === "keep" ? level : fold(level);
  };
  const exact = new Map(levels.map((level, index) => [level, index]));
  const loose = new Map(levels.map((level, index) => [looseKey(level), index]));
  return (value) => exact.get(value) ?? loose.get(looseKey(value)) ?? -1;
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
