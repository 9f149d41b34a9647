import { scaleLinear } from "d3-scale";
import type { ResultRow } from "../../protocol.js";
import type { Size } from "../widgets/use-size.js";

export type Quantity = "mean" | "max" | "min" | "pixels" | "confidence";

export const MARGIN = { left: 56, right: 16, top: 10, bottom: 26 };

export interface Dot {
  readonly row: ResultRow;
  readonly x: number;
  readonly y: number;
}

/** Degrees and relative values cannot share an axis, so degrees win where there are both. */
export function chartedUnit(rows: readonly ResultRow[], quantity: Quantity): string | undefined {
  if (quantity === "pixels" || quantity === "confidence") return undefined;
  return rows.some(({ unit }) => unit === "celsius") ? "celsius" : "relative";
}

/** A dot for each row that has a value, above the number of its frame in the table. */
export function layOutChart(rows: readonly ResultRow[], quantity: Quantity, { width, height }: Size) {
  const unit = chartedUnit(rows, quantity);
  let [place, low, high] = [0, Infinity, -Infinity];
  const points = rows.flatMap((row, at) => {
    if (row.image !== rows[at - 1]?.image || row.frame !== rows[at - 1]?.frame) place++;
    const value = row[quantity];
    if (value === undefined || (unit && row.unit !== unit)) return [];
    [low, high] = [Math.min(low, value), Math.max(high, value)];
    return [{ row, place, value }];
  });
  const padding = (high - low) * 0.08 || 0.5;
  const extent = quantity === "confidence" || points.length === 0 ? [0, 1] : [low - padding, high + padding];
  const x = scaleLinear([0.5, place + 0.5], [MARGIN.left, width - MARGIN.right]);
  const y = scaleLinear(extent, [height - MARGIN.bottom, MARGIN.top]);
  const dots = points.map(({ row, place, value }): Dot => ({ row, x: x(place), y: y(value) }));
  return { x, y, dots };
}

export function nearestDot(dots: readonly Dot[], x: number, y: number, within: number): Dot | undefined {
  let nearest: Dot | undefined;
  let least = within ** 2;
  for (const dot of dots) {
    const distance = (dot.x - x) ** 2 + (dot.y - y) ** 2;
    if (distance < least) [nearest, least] = [dot, distance];
  }
  return nearest;
}
