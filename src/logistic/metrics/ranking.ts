import { InputError } from "../../core/input-error.js";
import { checkOutcomes, checkProbabilities, checkWeights, type Outcomes } from "../outcomes.js";

export interface CurveOptions {
  /** How many times each row counts. */
  readonly weights?: ArrayLike<number>;
}

/** One point for each distinct probability taken as the threshold, from (0, 0) to (1, 1). */
export interface RocCurve {
  readonly falsePositiveRates: number[];
  readonly truePositiveRates: number[];
  /** The chance that an event is ranked above a non-event, with ties counted as half. */
  readonly auc: number;
}

export function rocCurve(y: Outcomes, p: ArrayLike<number>, { weights }: CurveOptions = {}): RocCurve {
  checkOutcomes(y, p.length);
  checkProbabilities(p);
  checkWeights(weights, y.length);
  const [falsePositiveRates, truePositiveRates] = [[0], [0]];
  const auc = sweepThresholds(y, p, weights, (falsePositiveRate, truePositiveRate) => {
    falsePositiveRates.push(falsePositiveRate);
    truePositiveRates.push(truePositiveRate);
  });
  if (auc !== null) return { falsePositiveRates, truePositiveRates, auc };
  throw new InputError("one-class", {
    problem: "all the outcomes are the same, so there is nothing to rank",
    remedy: "A ROC curve needs both events and non-events.",
  });
}

/** Lowers the threshold past each probability, and returns the area under the curve: `null` with one outcome. */
export function sweepThresholds(
  y: Outcomes,
  p: ArrayLike<number>,
  weights?: ArrayLike<number>,
  visit?: (falsePositiveRate: number, truePositiveRate: number) => void,
): number | null {
  const [others, events] = [false, true].map((isEvent) => rank(y, p, weights, isEvent));
  if (others.total === 0 || events.total === 0) return null;
  let [area, x, height] = [0, 0, 0];
  while (others.left > 0 || events.left > 0) {
    const threshold = Math.max(highestLeft(others), highestLeft(events));
    const [nextX, nextHeight] = [pass(others, threshold), pass(events, threshold)];
    area += ((nextX - x) * (height + nextHeight)) / 2;
    x = nextX;
    height = nextHeight;
    visit?.(x, height);
  }
  return area;
}

/** One outcome's probabilities in ascending order, of which the first `left` are still below the threshold. */
interface Ranked {
  readonly values: Float64Array;
  readonly weights?: Float64Array;
  readonly total: number;
  left: number;
  passed: number;
}

function rank(
  y: Outcomes,
  p: ArrayLike<number>,
  weights: ArrayLike<number> | undefined,
  isEvent: boolean,
): Ranked {
  const rows: number[] = [];
  for (let i = 0; i < y.length; i++) if (Boolean(y[i]) === isEvent) rows.push(i);
  const pick = (source: ArrayLike<number>) => new Float64Array(rows.length).map((_, i) => source[rows[i]]);
  // Bare numbers sort several times as fast as indexes with a comparison.
  if (!weights) return { values: pick(p).sort(), total: rows.length, left: rows.length, passed: 0 };
  rows.sort((a, b) => p[a] - p[b]);
  const total = rows.reduceRight((sum, row) => sum + weights[row], 0);
  return { values: pick(p), weights: pick(weights), total, left: rows.length, passed: 0 };
}

function highestLeft({ values, left }: Ranked): number {
  return left > 0 ? values[left - 1] : -1;
}

function pass(ranked: Ranked, threshold: number): number {
  for (; highestLeft(ranked) === threshold; ranked.left--)
    ranked.passed += ranked.weights?.[ranked.left - 1] ?? 1;
  return ranked.passed / ranked.total;
}
