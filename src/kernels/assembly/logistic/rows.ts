import { integerAt } from "./design";
import { addTo, at } from "./vectors";

/** What is known of each row, as src/logistic/problem.ts lays it out. Arrays run on, with zeros, to `stride`. */
export class Rows {
  /** 1 for two classes, else the number of classes. */
  outputs: i32 = 0;
  stride: i32 = 0;
  /** Class numbers, as int32. */
  labels: usize = 0;
  weights: usize = 0;
  /** `stride` an output, or 0 for none. */
  offsets: usize = 0;
  /** Written by each pass. Two classes: that of the class which was not observed. More: `stride` a class. */
  probabilities: usize = 0;
}

/** Adds each row's weight to the total of its class. */
export function addClassTotals(labels: usize, weights: usize, count: i32, totals: usize): void {
  for (let row = 0; row < count; row++)
    addTo(at(totals, integerAt(labels, row)), load<f64>(at(weights, row)));
}

/**
 * Draws at most `wanted` rows, each with a chance in proportion to weight × norm × its class's `preference`:
 * one whenever the chances so far pass a whole number. Writes their numbers, and their weights divided by
 * their chances, so that sums stay unbiased. Returns how many.
 */
export function drawRows(
  rowsAt: usize,
  norms: usize,
  preferences: usize,
  wanted: i32,
  chosen: usize,
  chosenWeights: usize,
): i32 {
  const rows = changetype<Rows>(rowsAt);
  const labels = rows.labels;
  const weights = rows.weights;
  const stride = rows.stride;
  let mass = 0.0;
  for (let row = 0; row < stride; row++)
    mass += inline.always(importance(labels, weights, norms, preferences, row));
  const share = mass / wanted;
  let count = 0;
  let due = share / 2;
  for (let row = 0; row < stride && count < wanted; row++) {
    const own = inline.always(importance(labels, weights, norms, preferences, row));
    const isCertain = own >= share;
    if (!isCertain) {
      due -= own;
      if (due >= 0) continue;
      due += share;
    }
    store<i32>(chosen + 4 * count, row);
    store<f64>(at(chosenWeights, count++), load<f64>(at(weights, row)) * (isCertain ? 1 : share / own));
  }
  return count;
}

function importance(labels: usize, weights: usize, norms: usize, preferences: usize, row: i32): f64 {
  return (
    load<f64>(at(weights, row)) *
    load<f64>(at(norms, row)) *
    load<f64>(at(preferences, integerAt(labels, row)))
  );
}
