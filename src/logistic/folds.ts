import { InputError } from "../core/input-error.js";
import { type Random, seededRandom, shuffledIndexes, standardNormal } from "../core/random.js";
import { sum } from "../core/sum.js";
import { checkLength, checkOption, checkWeights } from "./checks.js";
import { encodeLabels, groupRows } from "./labels.js";
import type { Label } from "./model.js";
import { areSamplingWeights, type WeightKind } from "./weights.js";

export interface FoldOptions {
  /** Into how many parts to split the rows. Default 5. */
  readonly folds?: number;
  /** Decides which rows go to which part. Default 1. */
  readonly seed?: number;
  /** The cases that a row counts are shared out among the folds. A row with a sampling weight stays whole. */
  readonly weights?: ArrayLike<number>;
  readonly weightKind?: WeightKind;
  /** Rows of one group, such as the images of one animal, are held out together. */
  readonly groups?: ArrayLike<Label>;
}

/** What is dealt to the folds: a group, a row, or the cases that one row counts. */
interface Unit {
  readonly rows: Iterable<number>;
  readonly cases: number;
}

/**
 * For each fold, the weight of each row that it holds out. Rows are shuffled, then dealt out class by class, so that
 * every fold has its share of each. A group goes with the rarest class that it has.
 */
export function assignFolds(y: ArrayLike<Label>, options: FoldOptions = {}): Float64Array[] {
  const { folds = 5, seed = 1, weights, groups } = options;
  checkOption("seed", seed, Number.isInteger(seed), "a whole number");
  checkWeights(weights, y.length);
  if (groups) checkLength("groups", groups, y.length);
  const { classes, codes } = encodeLabels(y);
  const weightOf = (row: number) => weights?.[row] ?? 1;
  const totals = classes.map(() => 0);
  for (let row = 0; row < y.length; row++) totals[codes[row]] += weightOf(row);

  const random = seededRandom(seed);
  const isDivisible = !groups && !areSamplingWeights(options);
  const grouped = groups && groupRows(groups);
  const members: Unit[][] = classes.map(() => []);
  for (const unit of shuffledIndexes(grouped ? grouped.starts.length - 1 : y.length, random)) {
    const all = grouped
      ? [...grouped.order.subarray(grouped.starts[unit], grouped.starts[unit + 1])]
      : [unit];
    const rows = all.filter((row) => weightOf(row) > 0);
    if (rows.length === 0) continue;
    const rarest = rows.reduce((a, b) => (totals[codes[b]] < totals[codes[a]] ? b : a));
    members[codes[rarest]].push({ rows, cases: isDivisible ? weightOf(unit) : 1 });
  }
  const count = sum(members.map((units) => sum(units.map(({ cases }) => cases))));
  const rule = `a whole number from 2 to ${count}${groups ? ", the number of groups" : ""}`;
  checkOption("folds", folds, Number.isInteger(folds) && folds >= 2 && folds <= count, rule);

  const heldOut = Array.from({ length: folds }, () => new Float64Array(y.length));
  let turn = 0;
  for (const units of members) {
    for (const { rows, cases } of units) {
      // Enough cases are dealt in turn for the class to reach every fold. The others fall as if they were shuffled rows.
      const inTurn = Math.min(cases, Math.ceil(folds / units.length));
      for (const row of rows) {
        const each = weightOf(row) / cases;
        for (let i = 0; i < inTurn; i++) heldOut[(turn + i) % folds][row] += each;
        for (let fold = 0, left = cases - inTurn; left > 0; fold++) {
          const drawn = binomialDraw(left, 1 / (folds - fold), random);
          heldOut[fold][row] += drawn;
          left -= drawn;
        }
      }
      turn += inTurn;
    }
  }
  checkEachClassIsSpread(heldOut, classes, codes, groups ? "group" : "row");
  return heldOut;
}

/** By the normal approximation, where there are enough trials for it. */
function binomialDraw(trials: number, p: number, random: Random): number {
  if (trials * p > 30) {
    const draw = Math.round(trials * p + Math.sqrt(trials * p * (1 - p)) * standardNormal(random));
    return Math.min(Math.max(draw, 0), trials);
  }
  let successes = 0;
  for (let i = 0; i < trials; i++) successes += Number(random() < p);
  return successes;
}

function checkEachClassIsSpread(
  heldOut: Float64Array[],
  classes: Label[],
  codes: Int32Array,
  unit: string,
): void {
  const foldsOfClass = classes.map(() => new Set<number>());
  for (const [fold, weights] of heldOut.entries())
    for (let row = 0; row < codes.length; row++) if (weights[row] > 0) foldsOfClass[codes[row]].add(fold);
  const lonely = foldsOfClass.findIndex(({ size }) => size === 1);
  if (lonely < 0) return;
  throw new InputError("class-too-small", {
    problem: `the class ${JSON.stringify(classes[lonely])} has ${unit === "row" ? "only one row" : "too few groups"}, which cannot be both learned from and held out`,
    remedy: `Leave that ${unit} out, or merge its class with another.`,
  });
}
