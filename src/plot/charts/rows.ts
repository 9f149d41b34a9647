import { InputError } from "../../core/input-error.js";
import type { Term } from "../../logistic/index.js";
import type { Chart, ChartOptions } from "../render/chart.js";
import { axis, BLUE, GUIDE, labelledRows, layered, ORANGE, paddedRange } from "./layout.js";

type Coefficient = Pick<Term, "name" | "class" | "estimate"> & Partial<Pick<Term, "interval">>;

/** Each term's estimate and interval, in order. A term without an estimate is left out. */
export function coefficientChart(terms: readonly Coefficient[], options: ChartOptions = {}): Chart {
  const values = terms.flatMap(({ name, class: label, estimate, interval }) => {
    if (estimate === null) return [];
    const [low, high] = interval ?? [estimate, estimate];
    return [{ label: label === undefined ? name : `${label}: ${name}`, x: estimate, low, high }];
  });
  if (values.length === 0) {
    throw new InputError("no-estimates", {
      problem: "no term has an estimate to draw",
      remedy: "If the classes are separated, use Firth's method or a penalty.",
    });
  }
  const x = axis(
    "x",
    "Log-odds per unit",
    paddedRange([0, ...values.flatMap(({ low, high }) => [low, high])]),
  );
  const { y, labels, middles, height } = labelledRows(values.map(({ label }) => label));
  const data = { values: values.map((value, row) => ({ ...value, y: middles[row] })) };
  return layered(
    [
      { data: { values: [{ x: 0 }] }, mark: { type: "rule", ...GUIDE }, encoding: { x } },
      {
        data,
        mark: { type: "rule", color: BLUE, strokeWidth: 2 },
        encoding: { x: { ...x, field: "low" }, x2: { field: "high" }, y },
      },
      { data, mark: { type: "circle", color: BLUE, opacity: 1, size: 55 }, encoding: { x, y } },
      ...labels,
    ],
    options,
    { title: "Coefficients", height },
  );
}

export interface Group {
  readonly name: string;
  /** The share of the group's cases that had the event. */
  readonly observed: number;
  readonly fitted: number;
}

/** Categorical data have no scatter to show, so each group gets its observed and its fitted probability. */
export function groupsChart(groups: readonly Group[], options: ChartOptions & { event: string }): Chart {
  const rows = labelledRows(groups.map(({ name }) => name));
  const values = groups.map((group, row) => ({ ...group, y: rows.middles[row] }));
  const x = axis("observed", `Probability of ${options.event}`, [0, 1]);
  return layered(
    [
      {
        data: { values },
        mark: { type: "rule", color: BLUE, opacity: 0.35, strokeWidth: 10 },
        encoding: { x, x2: { datum: 0 }, y: rows.y },
      },
      {
        data: { values },
        mark: { type: "circle", color: ORANGE, opacity: 1, size: 55 },
        encoding: { x: { ...x, field: "fitted" }, y: rows.y },
      },
      ...rows.labels,
    ],
    options,
    { height: rows.height },
  );
}
