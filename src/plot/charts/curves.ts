import { seededRandom, uniform } from "../../core/random.js";
import {
  checkLengths,
  checkTwoClasses,
  encodeClasses,
  type Label,
  type Model,
  sigmoid,
} from "../../logistic/index.js";
import type { Chart, ChartOptions, ScatterOptions } from "../render/chart.js";
import {
  axes,
  axis,
  GUIDE,
  type Layer,
  layered,
  line,
  markedPoint,
  ORANGE,
  paddedRange,
  sizedDots,
  verticalLine,
} from "./layout.js";
import { checkColumns, checkFinite, JITTER, scatter } from "./scatter.js";

const SHARE_BINS = 50;

/** σ(z), for z from −10 to 10. */
export function sigmoidChart(options: ChartOptions = {}): Chart {
  const range = [-10, 10];
  const layers = [axes(axis("x", "z", range), axis("y", "σ(z)", [-0.05, 1.05])), ...curveLayers(0, 1, range)];
  return layered(layers, options, { title: "The sigmoid" });
}

export interface LabelsChartOptions extends ScatterOptions {
  /** The name of the horizontal axis. Default `x`. */
  readonly feature?: string;
  /** Adds the plain sigmoid of the feature, or a model's fitted curve, and where it crosses 0.5. */
  readonly curve?: "sigmoid" | Model;
  /** How many cases each row stands for. The chart then shows shares of events in place of single rows. */
  readonly weights?: ArrayLike<number>;
  /** A value of the feature to mark with a line. */
  readonly cutoff?: number;
}

/** Two classes as 0 and 1 against a feature, jittered so that equal rows show. */
export function labelsChart(
  x: ArrayLike<number>,
  y: ArrayLike<Label>,
  options: LabelsChartOptions = {},
): Chart {
  const { feature = "x", curve, weights, cutoff } = options;
  checkLengths(y.length, x.length);
  checkFinite(x);
  const { classes, codes } = encodeClasses(y);
  checkTwoClasses(classes.length, "this chart");
  if (typeof curve === "object") checkColumns(curve, 1);
  const data = paddedRange(x);
  const range = curve === "sigmoid" ? [Math.min(data[0], -6), Math.max(data[1], 6)] : data;
  const random = seededRandom(0);
  const place = (row: number) => ({ x: x[row], y: codes[row] + uniform(random, -JITTER, JITTER) });
  const event = options.classNames?.[1] ?? classes[1];
  const vertical = axis("y", curve || weights ? `Probability of ${event}` : "Label, jittered", [-0.1, 1.1]);
  const layers = [
    axes(axis("x", feature, range), vertical),
    weights ? sharesLayer(x, codes, weights, range) : scatter({ classes, codes }, place, options),
    ...(cutoff === undefined ? [] : cutoffLayers(cutoff)),
    ...(curve === "sigmoid" ? curveLayers(0, 1, range) : []),
    ...(typeof curve === "object" ? curveLayers(curve.intercepts[0], curve.coefficients[0][0], range) : []),
  ];
  return layered(layers, options, {});
}

/** A dot for each narrow stretch of the feature, at its share of events. */
function sharesLayer(
  x: ArrayLike<number>,
  events: ArrayLike<number>,
  weights: ArrayLike<number>,
  [low, high]: readonly number[],
): Layer {
  const bins = Array.from({ length: SHARE_BINS }, () => ({ x: 0, y: 0, count: 0 }));
  for (let row = 0; row < x.length; row++) {
    const bin = bins[Math.floor((SHARE_BINS * (x[row] - low)) / (high - low))];
    bin.x += weights[row] * x[row];
    bin.y += weights[row] * events[row];
    bin.count += weights[row];
  }
  return sizedDots(
    bins.filter(({ count }) => count > 0).map(({ x, y, count }) => ({ x: x / count, y: y / count, count })),
  );
}

function cutoffLayers(cutoff: number): Layer[] {
  const data = { values: [{ x: cutoff, label: `cut-off ${Number(cutoff.toPrecision(6))}` }] };
  const x = { field: "x", type: "quantitative" } as const;
  return [
    verticalLine(cutoff, { color: ORANGE }),
    {
      data,
      mark: { type: "text", y: -6, fontSize: 12, color: ORANGE },
      encoding: { x, text: { field: "label" } },
    },
  ];
}

/** σ(intercept + slope·x), and its crossing of 0.5 where that is in view. */
function curveLayers(intercept: number, slope: number, [low, high]: readonly number[]): Layer[] {
  const crossing = -intercept / slope;
  // Half of the vertices go where the curve bends, however steep it is.
  const across = Array.from({ length: 101 }, (_, i) => low + ((high - low) * i) / 100);
  const bend = across.map((_, i) => crossing + (i - 50) / 7 / slope).filter((x) => x > low && x < high);
  const curve = line(
    [...across, ...bend].sort((a, b) => a - b).map((x) => ({ x, y: sigmoid(intercept + slope * x) })),
  );
  if (!(crossing > low && crossing < high)) return [curve];

  const digits = 3 + Math.max(0, Math.round(Math.log10(Math.abs(crossing) / (high - low))));
  const label = `0.5 at ${Number(crossing.toPrecision(Math.min(digits, 17)))}`;
  const side =
    crossing > low + 0.75 * (high - low)
      ? ({ align: "right", dx: -12 } as const)
      : ({ align: "left", dx: 12 } as const);
  // The label keeps to the side of the crossing that the curve leaves free.
  const dy = side.dx * slope > 0 ? 10 : -10;
  return [
    verticalLine(crossing, GUIDE),
    curve,
    ...markedPoint({ x: crossing, y: 0.5 }, label, { ...side, dy }),
  ];
}
