// A column as a feature: numbers, categories, or neither.
import { InputError } from "../../core/input-error.js";
import { counted, quote } from "../../core/wording.js";
import { parseAmount } from "../../io/cells/numbers.js";
import { isMissingCode, isSpeltAsCode, unitOf } from "../../score/cells.js";
import type { Feature, Level } from "../../score/model.js";
import { type TableInput, toTable } from "../from-objects.js";
import { categoriesOf, checkNoSynonyms, withReference } from "./categories.js";
import { distinctValues, kindOf } from "./column-kind.js";
import { findColumn } from "./find-columns.js";
import type { CellMeanings, DesignOptions } from "./options.js";
import { checkComputed, numbersOf, type ParsedColumn, parseColumn } from "./parse-column.js";

/** A feature with its value in each row of a table: the number or the level's index, or NaN if missing. */
export interface FeatureColumn extends Feature {
  readonly values: Float64Array;
}

export interface FeatureRequest {
  /** Whether the user asked for the column by name. */
  readonly listed: boolean;
  /** What it must be, whatever it holds. */
  readonly kind?: "numbers" | "categories";
  readonly reference?: Level;
}

/** Text with more categories than this is used only on request. */
const MOST_LEVELS = 200;
/** In fewer rows, one 9 among 1s and 2s is likelier a value than a code. */
const FEWEST_ROWS_FOR_SHORT_CODES = 20;

const UNUSABLE = {
  identifiers: "holds names or ids",
  dates: "holds dates or times",
  empty: "has no values",
};

/** A column as a feature; or nothing, and a note, if it was not asked for and cannot be one. */
export function readFeature(
  parsed: ParsedColumn,
  request: FeatureRequest,
  options: DesignOptions,
  notes: string[],
): FeatureColumn | undefined {
  checkComputed(parsed);
  const { name } = parsed.column;
  const at = { file: parsed.table.name, column: name };
  const found = kindOf(parsed);
  const isWantedNumber = request.listed && parsed.wordCount === 0;
  const kind = found === "empty" ? found : (request.kind ?? (isWantedNumber ? "numbers" : found));
  if (kind === "numbers") return readMeasurement(parsed, options, notes);
  if (kind === "categories") {
    const declared = request.kind !== undefined;
    const categories = categoriesOf(parsed, { letterCase: options.letterCase, declared }, notes);
    if (!declared) checkNoSynonyms(parsed, categories.levels);
    if (declared || options.poolRare || categories.levels.length <= MOST_LEVELS)
      return { name, ...withReference(categories, request.reference, parsed) };
    throw new InputError("too-many-categories", {
      at,
      problem: `the column has ${categories.levels.length} different values, and each would become a term`,
      remedy:
        "Leave it out with `exclude`, pool its rare values with `poolRare`, or name it in `categorical`.",
    });
  }
  if (request.listed) {
    throw new InputError("unusable-column", {
      at,
      problem: `the column ${UNUSABLE[kind]}`,
      remedy: `Leave it out${kind === "empty" ? "" : ", or name it in `categorical` to give each value a term"}.`,
    });
  }
  const half = Math.ceil(parsed.table.rows / 2);
  const isRepeated = kind === "identifiers" && distinctValues(parsed, half) < half;
  const hint = isRepeated ? " If the rows of one id are not independent, name it in `cluster`." : "";
  notes.push(`Left out ${quote(name)}, which ${UNUSABLE[kind]}.${hint}`);
  return undefined;
}

function readMeasurement(parsed: ParsedColumn, options: CellMeanings, notes: string[]): FeatureColumn {
  const { column, spellings, decimal } = parsed;
  const values = numbersOf(parsed, { couldBeCategories: true });
  const range = rangeOf(values);
  checkNoMissingCode(parsed, values, range, options);
  const example = spellings.find(({ text, value }) => value && unitOf(text));
  const unit = example && unitOf(example.text);
  if (example && unit === "%") {
    notes.push(
      `In ${quote(column.name)}, ${example.text} is read as ${example.value}: one unit is 100 percentage points.`,
    );
  }
  return { name: column.name, range, ...(unit && { unit }), ...(decimal && { decimal }), values };
}

export function rangeOf(values: Float64Array): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (let row = 0; row < values.length; row++) {
    if (values[row] < low) low = values[row];
    if (values[row] > high) high = values[row];
  }
  return [low, high];
}

/** A column's numbers. One such as −999 that lies far from all the others is refused until the user says what it is. */
export function measurementsOf(parsed: ParsedColumn, meanings: CellMeanings): Float64Array {
  const values = numbersOf(parsed);
  checkNoMissingCode(parsed, values, rangeOf(values), meanings);
  return values;
}

function checkNoMissingCode(
  { table, column }: ParsedColumn,
  values: Float64Array,
  extremes: readonly number[],
  { notMissing = [] }: CellMeanings,
): void {
  const vouchedFor = notMissing.map((text) => parseAmount(text, "."));
  for (const extreme of extremes.filter((value) => isSpeltAsCode(value) && !vouchedFor.includes(value))) {
    // A survey may use 998 and 999 side by side.
    const [low, high] = rangeOf(
      values.filter((value) => value !== extreme && !(Math.abs(value) > 100 && isSpeltAsCode(value))),
    );
    const count = values.filter((value) => value === extreme).length;
    const isTelling = Math.abs(extreme) > 9 || (count > 1 && table.rows >= FEWEST_ROWS_FOR_SHORT_CODES);
    if (!isTelling || low > high || !isMissingCode(extreme, [low, high])) continue;
    throw new InputError("missing-code", {
      at: { file: table.name, row: table.rowNumbers[values.indexOf(extreme)], column: column.name },
      problem: `${extreme}, in ${counted(count, "row")}, looks like a code for a missing value: the others lie from ${low} to ${high}`,
      remedy: `Pass \`missing: ${extreme}\` if it is one, or \`notMissing: ${extreme}\` if it is a real value.`,
    });
  }
}

/** A column's numbers or words, as a model would see them, with `null` for what is missing. */
export function columnValues(input: TableInput, name: string, options: CellMeanings = {}): (Level | null)[] {
  const table = toTable(input);
  const parsed = parseColumn(table, findColumn(table, name), options);
  if (kindOf(parsed) === "numbers")
    return Array.from(numbersOf(parsed), (value) => (Number.isNaN(value) ? null : value));
  const { levels, values } = categoriesOf(parsed, options, []);
  return Array.from(values, (index) => levels[index] ?? null);
}
