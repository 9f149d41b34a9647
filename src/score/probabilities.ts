import { evaluate } from "./expression.js";
import type { Level, TableModel } from "./model.js";
import { encodeTerms, joinBlocks, type Values } from "./terms.js";

export function offsetsOf({ offset = 0 }: TableModel, { rows, columns }: Values): Float64Array {
  return evaluate(offset, (name) => columns.get(name) as Float64Array, rows);
}

/** For each row of the model's coefficients, intercept + offset + x·w in every row of the table. */
export function logOddsOf(
  model: TableModel,
  values: Values,
  offsets = offsetsOf(model, values),
): Float64Array[] {
  const { slots } = joinBlocks(encodeTerms(model, values));
  return model.coefficients.map((weights, k) => {
    const sums = offsets.slice();
    for (const { column, shifts, values: entries } of slots) {
      for (let row = 0; row < sums.length; row++)
        sums[row] += weights[shifts ? column + shifts[row] : column] * entries[row];
    }
    for (let row = 0; row < sums.length; row++)
      sums[row] = Number.isFinite(sums[row]) ? sums[row] + model.intercepts[k] : Number.NaN;
    return sums;
  });
}

/**
 * Row-major, rows × classes; NaN where the log-odds are. A conditional model has no risk for a row alone. It gives
 * the chance that the row is the one case of its matched set, so it needs `sets`.
 */
export function probabilitiesOf(
  { classes, cutpoints }: TableModel,
  logOdds: readonly Float64Array[],
  sets?: ArrayLike<unknown>,
): Float64Array {
  const count = classes.length;
  const scores = sets ? withinSets(logOdds[0], sets) : logOdds[0];
  const probabilities = new Float64Array(scores.length * count);
  // Two classes are an ordinal model whose one cut-point is 0.
  const cuts = [-Infinity, ...(cutpoints ?? [0]), Infinity];
  const softmax = (row: number, k: number) =>
    1 / logOdds.reduce((sum, other) => sum + Math.exp(other[row] - logOdds[k][row]), 0);
  // σ(b − z) − σ(a − z) = σ(b − z) · σ(z − a) · (1 − e^(a − b)), and the right side keeps its digits in the tails.
  const gaps = classes.map((_, k) => -Math.expm1(cuts[k] - cuts[k + 1]));
  const between = (row: number, k: number) =>
    gaps[k] / ((1 + Math.exp(scores[row] - cuts[k + 1])) * (1 + Math.exp(cuts[k] - scores[row])));
  const probability = logOdds.length > 1 ? softmax : between;
  for (let row = 0; row < scores.length; row++)
    for (let k = 0; k < count; k++) probabilities[row * count + k] = probability(row, k);
  return probabilities;
}

/** The log-odds of being a set's case, whose probability is e^z / Σ e^z over the set. */
function withinSets(scores: Float64Array, sets: ArrayLike<unknown>): Float64Array {
  const logSums = new Map<unknown, number>();
  scores.forEach((score, row) => {
    if (Number.isNaN(score)) return;
    const sum = logSums.get(sets[row]) ?? -Infinity;
    logSums.set(sets[row], Math.max(sum, score) + Math.log1p(Math.exp(-Math.abs(sum - score))));
  });
  return scores.map((score, row) => {
    const logShare = score - Number(logSums.get(sets[row]));
    return logShare - Math.log(Math.max(-Math.expm1(logShare), Number.MIN_VALUE));
  });
}

/** The event from the threshold on; of more than two classes, the likeliest. `null` if the row has no probabilities. */
export function labelOf(
  { classes, threshold }: TableModel,
  probabilities: Float64Array,
  row: number,
): Level | null {
  const start = row * classes.length;
  if (Number.isNaN(probabilities[start])) return null;
  if (classes.length === 2) return classes[probabilities[start + 1] >= threshold ? 1 : 0];
  const shares = probabilities.subarray(start, start + classes.length);
  return classes[shares.indexOf(Math.max(...shares))];
}
