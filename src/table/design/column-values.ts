import type { Table } from "../table.js";
import { categoriesOf, type Level } from "./categories.js";
import { kindOf } from "./column-kind.js";
import { findColumns } from "./find-columns.js";
import type { CellMeanings } from "./options.js";
import { numbersOf, surveyColumn } from "./survey.js";

/** A column's numbers or words, as a model would see them, with `null` for what is missing. */
export function columnValues(table: Table, name: string, options: CellMeanings = {}): (Level | null)[] {
  const survey = surveyColumn(table, findColumns(table, [name])[0], options.missing);
  if (kindOf(survey) === "numbers")
    return Array.from(numbersOf(survey), (value) => (Number.isNaN(value) ? null : value));
  const { levels, values } = categoriesOf(survey, options.letterCase, []);
  return Array.from(values, (index) => levels[index] ?? null);
}
