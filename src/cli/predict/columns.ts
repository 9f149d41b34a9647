import { columnOf } from "../../table/from-objects.js";
import type { Column, TablePrediction } from "../../table/index.js";

/** Matches the header of `predictionColumns`, however it is delimited. */
export const PREDICTION_HEADER = /^(.*\W)?prediction(_new)*\W+probability_/;

/** The given columns, then the label, each class's probability, any intervals, and why some rows have none. */
export function predictionColumns(prediction: TablePrediction, kept: readonly Column[]): Column[] {
  const { classes, labels, probabilities, intervals, refused } = prediction;
  const numbers = (name: string, values: Float64Array): Column => ({ name, numbers: values, texts: [] });
  const ofClasses = (prefix: string, values: Float64Array, shown = classes) =>
    shown.map((label, k) =>
      numbers(
        `${prefix}_${label}`,
        new Float64Array(labels.length).map((_, row) => values[row * shown.length + k]),
      ),
    );
  const added = [columnOf("prediction", labels), ...ofClasses("probability", probabilities)];
  if (intervals) {
    const shown = classes.length === 2 ? classes.slice(1) : classes;
    added.push(...ofClasses("lower", intervals.lower, shown), ...ofClasses("upper", intervals.upper, shown));
    if (classes.length === 2)
      added.push(numbers("log_odds", intervals.logOdds), numbers("log_odds_se", intervals.standardErrors));
  }
  if (refused.length > 0) {
    const reasons = new Map(refused.map(({ row, reason }) => [row, reason]));
    added.push(
      columnOf(
        "reason",
        labels.map((_, row) => reasons.get(row)),
      ),
    );
  }
  let suffix = "";
  while (added.some(({ name }) => kept.some((column) => column.name === name + suffix))) suffix += "_new";
  return [...kept, ...added.map((column) => ({ ...column, name: column.name + suffix }))];
}
