import { argsort } from "../../core/argsort.js";
import { InputError } from "../../core/input-error.js";
import { sum } from "../../core/sum.js";
import {
  checkCount,
  checkLength,
  checkLevel,
  checkOutcomes,
  checkProbabilities,
  checkRowValues,
  checkWeights,
  type Outcomes,
} from "../checks.js";
import { criticalZ } from "../inference/distributions.js";
import type { Interval } from "../inference/result.js";
import { groupRows } from "../labels.js";
import type { Label } from "../model.js";
import { areSamplingWeights } from "../weights.js";

export interface CurveOptions {
  /** How many times each row counts. */
  readonly weights?: ArrayLike<number>;
}

export interface RocOptions extends CurveOptions {
  /** The confidence level of the area's interval. Default 0.95. */
  readonly level?: number;
  /** The cluster of each row, if rows are not independent. */
  readonly clusters?: ArrayLike<Label>;
}

/** One point for each distinct score taken as the threshold, from (0, 0) to (1, 1). */
export interface RocCurve {
  readonly falsePositiveRates: number[];
  readonly truePositiveRates: number[];
  /** A row is called an event if its score is at least this. The first, at which none is, is `null`. */
  readonly thresholds: (number | null)[];
  /** The chance that an event is ranked above a non-event, with ties counted as half. */
  readonly auc: number;
  /** DeLong's, of the area. Both are `null` unless each outcome has two rows, or two clusters. */
  readonly standardError: number | null;
  readonly interval: Interval | null;
  /** The threshold with the greatest sensitivity + specificity; of several, the highest. */
  readonly youden: { readonly threshold: number; readonly sensitivity: number; readonly specificity: number };
}

/** One point for each distinct score taken as the threshold, from the highest down. */
export interface PrecisionRecallCurve {
  readonly thresholds: number[];
  readonly precisions: number[];
  readonly recalls: number[];
  /** The mean over the events of the precision at their own scores. */
  readonly averagePrecision: number;
}

/** The scores may be probabilities, or any measurement that is higher for events. */
export function rocCurve(y: Outcomes, scores: ArrayLike<number>, options: RocOptions = {}): RocCurve {
  const { level = 0.95 } = options;
  checkLevel(level);
  const curve = traceCurve(y, scores, options);
  const { falsePositiveRates, truePositiveRates, thresholds, auc } = curve;
  const gainAt = (point: number) => truePositiveRates[point] - falsePositiveRates[point];
  let best = 1;
  for (let point = 2; point < thresholds.length; point++)
    if (gainAt(point) > gainAt(best) + 1e-12) best = point;
  const error = Math.sqrt(areaVariance(curve, y, scores, options));
  const margin = criticalZ(level) * error;
  return {
    falsePositiveRates,
    truePositiveRates,
    thresholds: [null, ...thresholds.slice(1)],
    auc,
    standardError: Number.isFinite(error) ? error : null,
    interval: Number.isFinite(error) ? [Math.max(auc - margin, 0), Math.min(auc + margin, 1)] : null,
    youden: {
      threshold: thresholds[best],
      sensitivity: truePositiveRates[best],
      specificity: 1 - falsePositiveRates[best],
    },
  };
}

export function precisionRecallCurve(
  y: Outcomes,
  scores: ArrayLike<number>,
  options: CurveOptions = {},
): PrecisionRecallCurve {
  const { falsePositiveRates, truePositiveRates, thresholds, totals } = traceCurve(y, scores, options);
  const recalls = truePositiveRates.slice(1);
  const precisions = recalls.map(
    (recall, i) => (recall * totals[1]) / (recall * totals[1] + falsePositiveRates[i + 1] * totals[0]),
  );
  const averagePrecision = sum(
    precisions.map((precision, i) => precision * (recalls[i] - truePositiveRates[i])),
  );
  return { thresholds: thresholds.slice(1), precisions, recalls, averagePrecision };
}

function traceCurve(y: Outcomes, scores: ArrayLike<number>, { weights }: CurveOptions) {
  checkOutcomes(y, scores.length);
  checkRowValues("the scores", scores, y.length, Number.NEGATIVE_INFINITY);
  checkWeights(weights, y.length);
  const counts = [[0], [0]];
  const thresholds = [Number.POSITIVE_INFINITY];
  const auc = areaUnderRoc(y, 1, scores, weights, (falsePositives, truePositives, threshold) => {
    counts[0].push(falsePositives);
    counts[1].push(truePositives);
    thresholds.push(threshold);
  });
  /** The weight of the non-events, and of the events. */
  const totals = counts.map((passed) => passed[passed.length - 1]);
  const [falsePositiveRates, truePositiveRates] = counts.map((passed, k) => passed.map((n) => n / totals[k]));
  if (auc !== null) return { falsePositiveRates, truePositiveRates, thresholds, auc, totals };
  throw new InputError("one-class", {
    problem: "all the outcomes are the same, so there is nothing to rank",
    remedy: "The curve needs both events and non-events.",
  });
}

/**
 * The area is the mean of the events' placements (the share of non-events that each outranks), and also of the
 * non-events'. Its variance follows from theirs (DeLong, DeLong and Clarke-Pearson, 1988), or from that of their sums
 * within clusters (Obuchowski, 1997).
 */
function areaVariance(
  curve: ReturnType<typeof traceCurve>,
  y: Outcomes,
  scores: ArrayLike<number>,
  options: RocOptions,
): number {
  const { falsePositiveRates, truePositiveRates, thresholds, auc, totals } = curve;
  const { weights, clusters } = options;
  const rates = [falsePositiveRates, truePositiveRates];
  const deviation = (outcome: number, point: number) => {
    const passed = (rates[1 - outcome][point - 1] + rates[1 - outcome][point]) / 2;
    return (outcome ? 1 - passed : passed) - auc;
  };
  if (!clusters && !areSamplingWeights(options)) {
    const spread = (outcome: number) =>
      sum(
        rates[outcome].map((rate, point, all) =>
          point > 0 ? (rate - all[point - 1]) * deviation(outcome, point) ** 2 : 0,
        ),
      );
    return spread(0) / (totals[0] - 1) + spread(1) / (totals[1] - 1);
  }
  if (clusters) checkLength("clusters", clusters, y.length);
  const points = new Map(thresholds.map((threshold, point) => [threshold, point]));
  const { order, starts } = groupRows(clusters ?? Array.from(y, (_, row) => row));
  // For the non-events, the events and their product: the sum over clusters, and how many clusters take part.
  const sums = [0, 0, 0];
  const counts = [0, 0, 0];
  for (let cluster = 0; cluster + 1 < starts.length; cluster++) {
    const own = [0, 0];
    const has = [0, 0];
    for (const row of order.subarray(starts[cluster], starts[cluster + 1])) {
      const [outcome, weight] = [Number(y[row]), weights?.[row] ?? 1];
      if (weight === 0) continue;
      own[outcome] += (weight / totals[outcome]) * deviation(outcome, points.get(scores[row]) ?? 1);
      has[outcome] = 1;
    }
    for (const [part, value] of [own[0] ** 2, own[1] ** 2, 2 * own[0] * own[1]].entries())
      sums[part] += value;
    for (const [part, value] of [...has, Math.max(...has)].entries()) counts[part] += value;
  }
  return sum(sums.map((total, part) => (total * counts[part]) / (counts[part] - 1)));
}

/** Lowers the threshold past each score, and sums the trapezoids under the curve. `null` with only one outcome. */
export function areaUnderRoc(
  y: Outcomes,
  event: number,
  scores: ArrayLike<number>,
  weights?: ArrayLike<number>,
  visit?: (falsePositives: number, truePositives: number, threshold: number) => void,
): number | null {
  const order = argsort(scores);
  let area = 0;
  let falsePositives = 0;
  let truePositives = 0;
  for (let i = order.length - 1; i >= 0; ) {
    const threshold = scores[order[i]];
    let others = 0;
    let events = 0;
    for (; i >= 0 && scores[order[i]] === threshold; i--) {
      const weight = weights ? weights[order[i]] : 1;
      const isEvent = Number(Number(y[order[i]]) === event);
      events += weight * isEvent;
      others += weight * (1 - isEvent);
    }
    area += others * (truePositives + events / 2);
    falsePositives += others;
    truePositives += events;
    if (others + events > 0) visit?.(falsePositives, truePositives, threshold);
  }
  return falsePositives > 0 && truePositives > 0 ? area / falsePositives / truePositives : null;
}

export interface CalibrationBin {
  /** The mean probability in the bin. */
  readonly predicted: number;
  /** The share of its rows in which the event happened. */
  readonly observed: number;
  /** Its number of rows, or the sum of their weights. */
  readonly count: number;
}

export interface CalibrationOptions extends CurveOptions {
  /** The number of equal parts that [0, 1] is cut into. Default 10. */
  readonly bins?: number;
}

/** How often the event happened, against how often it was said to. Empty bins are left out. */
export function calibrationCurve(
  y: Outcomes,
  p: ArrayLike<number>,
  options: CalibrationOptions = {},
): CalibrationBin[] {
  const { bins = 10, weights } = options;
  checkOutcomes(y, p.length);
  checkProbabilities(p);
  checkWeights(weights, y.length);
  checkCount("bins", bins, 1, 10_000);
  const sums = Array.from({ length: bins }, () => ({ expected: 0, events: 0, count: 0 }));
  for (let i = 0; i < y.length; i++) {
    const sum = sums[Math.min(Math.floor(p[i] * bins), bins - 1)];
    const weight = weights?.[i] ?? 1;
    sum.expected += weight * p[i];
    sum.events += y[i] ? weight : 0;
    sum.count += weight;
  }
  return sums
    .filter(({ count }) => count > 0)
    .map(({ expected, events, count }) => ({ predicted: expected / count, observed: events / count, count }));
}
