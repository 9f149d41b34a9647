import type { Chart, ChartOptions } from "../render/chart.js";
import { axis, BLUE, labelledRows, layered, ORANGE } from "./layout.js";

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
