import {
  type CalibrationOptions,
  type CurveOptions,
  calibrationCurve,
  type Outcomes,
  precisionRecallCurve,
  rocCurve,
} from "../../logistic/index.js";
import { formatNumber } from "../format-statistics.js";
import type { Chart, ChartOptions } from "../render/chart.js";
import { axes, axis, BLUE, GUIDE, layered, line, markedPoint, sizedDots, thinned } from "./layout.js";

const MOST_VERTICES = 1000;
const SQUARE = { width: 280, height: 280 };
const DIAGONAL = [0, 1].map((end) => ({ x: end, y: end }));

/** The loss at the start and after each epoch, as the textbook solvers record it. */
export function lossChart(losses: readonly number[], options: ChartOptions = {}): Chart {
  // Epochs are drawn in pairs: a loss that swings between two values would look smooth at an even stride.
  const epochs = thinned(losses.length, MOST_VERTICES).flatMap((epoch) => [epoch, epoch + 1]);
  const points = [...new Set(epochs)].filter((x) => x < losses.length).map((x) => ({ x, y: losses[x] }));
  const highest = points.reduce((most, { y }) => Math.max(most, y), 0);
  const x = axis("x", "Epoch", [0, Math.max(losses.length - 1, 1)]);
  const layers = [axes(x, axis("y", "Mean log-loss", [0, 1.05 * highest])), line(points, { color: BLUE })];
  return layered(layers, options, { title: "Loss by epoch" });
}

/** The share of events found against the share of false alarms, over all thresholds. Youden's is marked. */
export function rocChart(
  y: Outcomes,
  p: ArrayLike<number>,
  options: ChartOptions & CurveOptions = {},
): Chart {
  const { falsePositiveRates, truePositiveRates, auc, youden } = rocCurve(y, p, options);
  const best = { x: 1 - youden.specificity, y: youden.sensitivity };
  const points: { x: number; y: number }[] = [];
  // x + y only grows, so thinning by it keeps the corner of a rare class.
  let drawn = -1;
  falsePositiveRates.forEach((x, i) => {
    const reached = x + truePositiveRates[i];
    const ahead = falsePositiveRates[i + 1] + truePositiveRates[i + 1];
    if (ahead - drawn < 2 / MOST_VERTICES) return;
    points.push({ x, y: truePositiveRates[i] });
    drawn = reached;
  });
  const layers = [
    axes(axis("x", "False positive rate", [0, 1]), axis("y", "True positive rate", [0, 1])),
    line(DIAGONAL, GUIDE),
    line(points, { color: BLUE, clip: false }),
    ...markedPoint(best, `≥ ${formatNumber(youden.threshold, 3)}`, { align: "left", dx: 8, dy: 12 }),
  ];
  return layered(layers, options, { title: `ROC curve, AUC ${auc.toFixed(3)}`, ...SQUARE });
}

/** How many of the rows above a threshold are events, against how many of the events they are. */
export function precisionRecallChart(
  y: Outcomes,
  p: ArrayLike<number>,
  options: ChartOptions & CurveOptions = {},
): Chart {
  const { precisions, recalls, averagePrecision } = precisionRecallCurve(y, p, options);
  // Only a threshold that finds another event makes a step.
  const steps = recalls.flatMap((x, i) => (x > (recalls[i - 1] ?? 0) ? [{ x, y: precisions[i] }] : []));
  const points = thinned(steps.length, MOST_VERTICES).map((i) => steps[i]);
  const chance = [0, 1].map((x) => ({ x, y: precisions[precisions.length - 1] }));
  const layers = [
    axes(axis("x", "Recall", [0, 1]), axis("y", "Precision", [0, 1])),
    line(chance, GUIDE),
    line([{ x: 0, y: points[0].y }, ...points], { color: BLUE, clip: false, interpolate: "step-before" }),
  ];
  return layered(layers, options, { title: `Average precision ${averagePrecision.toFixed(3)}`, ...SQUARE });
}

/** How often the event happened against its predicted probability. A dot's area follows its number of rows. */
export function calibrationChart(
  y: Outcomes,
  p: ArrayLike<number>,
  options: ChartOptions & CalibrationOptions = {},
): Chart {
  const bins = calibrationCurve(y, p, options);
  const points = bins.map(({ predicted, observed, count }) => ({ x: predicted, y: observed, count }));
  return layered(
    [
      axes(axis("x", "Predicted probability", [0, 1]), axis("y", "Observed share of events", [0, 1])),
      line(DIAGONAL, GUIDE),
      line(points, { color: BLUE, strokeWidth: 1 }),
      sizedDots(points),
    ],
    options,
    { title: "Calibration", ...SQUARE },
  );
}
