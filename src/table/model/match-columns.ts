import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import { levelFinder } from "../../score/cells.js";
import type { Level, TableModel } from "../../score/model.js";
import { neededFeatures } from "../../score/score.js";
import { columnFinder, noSuchColumn } from "../design/find-columns.js";
import { type Column, cellAt, positionalName, type Table } from "../table.js";

/** The names of the columns that a model predicts from. */
export function neededColumns(model: TableModel): string[] {
  return neededFeatures(model)
    .map(({ name }) => name)
    .concat(model.strata ?? []);
}

export interface MatchedColumns {
  /** In the order of `neededColumns`. */
  readonly needed: Column[];
  readonly target?: Column;
}

/** Finds a model's columns in a new table: by name, or by position if both tables lack a header. */
export function matchColumns(model: TableModel, table: Table, notes: string[]): MatchedColumns {
  if ((model.columns === "libsvm") !== (table.pairs !== undefined)) {
    throw new InputError("other-format", {
      at: { file: table.name },
      problem: table.pairs
        ? "this is LIBSVM, but the model was fitted to a table of columns"
        : "the model was fitted to LIBSVM, and this is not",
      remedy: "Give the new rows in the format that the model was fitted to.",
    });
  }
  if (table.pairs) return { needed: [], target: table.columns[0] };
  const byPosition = model.columns === "positional" && !table.header;
  const find = byPosition ? positionFinder(model, table, notes) : columnFinder(table.columns);
  const needed = neededColumns(model).map((name) => {
    const column = find(name);
    if (column) return column;
    if (model.columns === "named" || byPosition) throw noSuchColumn(table, name, table.columns);
    throw new InputError("no-such-column", {
      at: { file: table.name },
      problem: "this table has a header, but the model was fitted to one without",
      remedy: "If its columns are in the same order, pass `skip: 1` and `header: false`.",
    });
  });
  return { needed, target: find(model.target) };
}

/** The new table has all the old one's columns, or all but the target. */
function positionFinder(
  model: TableModel,
  table: Table,
  notes: string[],
): (name: string) => Column | undefined {
  const { columns } = table;
  const count = model.columnCount ?? 0;
  const target = Number(model.target.slice(1)) - 1;
  // If the old table had unused columns, the one that is gone may be such a one, which shifts the others.
  const mayLackAnother =
    neededColumns(model).length < count - 1 &&
    [columns[target], columns[target - 1]].some((column) => column && holdsOnly(column, model.classes));
  const lacksTarget = columns.length === count - 1 && !mayLackAnother;
  if (columns.length !== count && !lacksTarget) {
    throw new InputError("other-columns", {
      at: { file: table.name },
      problem: `the table has ${columns.length} columns and no header, and the model was fitted to ${count}`,
      remedy: `Give the same columns in the same order, or add a header with their names there (c1, c2…). The target, ${quote(model.target)}, may be NA.`,
    });
  }
  if (lacksTarget)
    notes.push(
      `The table has one column fewer than the model's; it is taken to be the target, ${quote(model.target)}.`,
    );
  const named = new Map(
    columns.map((column, i) => [positionalName(i + (lacksTarget && i >= target ? 2 : 1)), column]),
  );
  return (name) => named.get(name);
}

function holdsOnly(column: Column, classes: readonly Level[]): boolean {
  const find = levelFinder(classes);
  return column.numbers.every((_, row) => find(cellAt(column, row)) >= 0);
}
