import { InputError } from "../../core/input-error.js";
import { seededRandom, uniform } from "../../core/random.js";
import {
  checkLengths,
  encodeClasses,
  type Label,
  type Matrix,
  type Model,
  toColumns,
} from "../../logistic/index.js";
import type { Chart, ScatterOptions } from "../render/chart.js";
import { axes, axis, layered, line, paddedRange } from "./layout.js";
import { checkColumns, JITTER, scatter } from "./scatter.js";

export interface BoundaryChartOptions extends ScatterOptions {
  /** The names of the two axes. Default `x1` and `x2`. */
  readonly features?: readonly string[];
  /** Adds the line on which this model's probability is 0.5. */
  readonly model?: Model;
}

/** The rows of two columns as points by class, with a model's decision line. */
export function boundaryChart(X: Matrix, y: ArrayLike<Label>, options: BoundaryChartOptions = {}): Chart {
  const { features = ["x1", "x2"], model } = options;
  const columns = toColumns(X);
  if (columns.length !== 2) {
    throw new InputError("wrong-width", {
      problem: `this chart shows two columns, and there are ${columns.length}`,
      remedy: "Choose two of them.",
    });
  }
  checkLengths(y.length, columns[0].length);
  if (model) checkColumns(model, 2);
  const [across, up] = columns.map(paddedRange);
  const random = seededRandom(0);
  // Along a column of 0 and 1, the points would hide each other on two lines.
  const jitters = columns.map((column) => (column.every((value) => value === 0 || value === 1) ? JITTER : 0));
  const place = (j: number, row: number) => columns[j][row] + uniform(random, -jitters[j], jitters[j]);
  const layers = [
    axes(axis("x", features[0], across), axis("y", features[1], up)),
    scatter(encodeClasses(y), (row) => ({ x: place(0, row), y: place(1, row) }), options),
    ...(model ? [line(decisionLine(model, across, up))] : []),
  ];
  return layered(layers, options, { height: 340 });
}

/** Two points of b + w₁x + w₂y = 0, solved for whichever coordinate keeps a steep line finite. */
function decisionLine(model: Model, across: number[], up: number[]): { x: number; y: number }[] {
  const [[b], [[w1, w2]]] = [model.intercepts, model.coefficients];
  if (w1 === 0 && w2 === 0) return [];
  const isSteep = Math.abs(w1 * (across[1] - across[0])) > Math.abs(w2 * (up[1] - up[0]));
  return isSteep
    ? up.map((y) => ({ x: -(b + w2 * y) / w1, y }))
    : across.map((x) => ({ x, y: -(b + w1 * x) / w2 }));
}
