import type { Cell } from "../../io/cells/write-cells.js";
import { type Column, cellAt } from "../table.js";
import type { TablePrediction } from "./predict-table.js";

/** Matches the header that `predictionRows` gives, however it is delimited. */
export const PREDICTION_HEADER = /^(.*\W)?prediction(_new)*\W+probability_/;

/** A header, then a row for each of the table's: the given columns, the label, and each class's probability. */
export function* predictionRows(
  { classes, labels, probabilities }: TablePrediction,
  columns: readonly Column[],
): Generator<Cell[]> {
  const names = columns.map(({ name }) => name);
  const added = ["prediction", ...classes.map((label) => `probability_${label}`)];
  let suffix = "";
  while (added.some((name) => names.includes(name + suffix))) suffix += "_new";
  yield [...names, ...added.map((name) => name + suffix)];

  for (let row = 0; row < labels.length; row++) {
    const cells: Cell[] = columns.map((column) => cellAt(column, row));
    cells.push(labels[row]);
    for (let k = 0; k < classes.length; k++) cells.push(probabilities[row * classes.length + k]);
    yield cells;
  }
}
