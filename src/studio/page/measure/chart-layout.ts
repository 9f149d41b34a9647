import { extent, least } from "d3-array";
import { scaleLinear } from "d3-scale";
import type { Size } from "../../../labels/index.js";
import type { ResultRow } from "../../protocol.js";

export type Quantity = "mean" | "max" | "min" | "pixels" | "count" | "confidence";

export const MARGIN = { left: 56, right: 16, top: 10, bottom: 26 };

export interface Dot {
  readonly row: ResultRow;
  readonly x: number;
  readonly y: number;
}

/** The name of the series that all still images share. No file has it. */
export const STILLS = "";

/** A video is a series of its own, since its time begins anew. */
export function seriesOf(row: ResultRow): string {
  return row.inVideo ? row.image : STILLS;
}

/** Degrees and relative values cannot share an axis, so degrees win where there are both. */
export function chartedUnit(rows: readonly ResultRow[], quantity: Quantity): ResultRow["unit"] | undefined {
  if (!["mean", "max", "min"].includes(quantity)) return undefined;
  return rows.find(({ unit }) => unit !== "relative")?.unit ?? "relative";
}

/** Where along the chart each row of one series lies, and what that means. */
export function placeRows(rows: readonly ResultRow[]): {
  axis: "image" | "frame" | "time";
  places: number[];
} {
  if (rows[0]?.inVideo) {
    const seconds = rows.map(
      (row) => row.seconds ?? (Date.parse(row.time ?? "") - Date.parse(rows[0].time ?? "")) / 1000,
    );
    const isTimed = seconds.every(Number.isFinite) && seconds[0] < seconds[seconds.length - 1];
    return isTimed
      ? { axis: "time", places: seconds }
      : { axis: "frame", places: rows.map(({ frame }) => frame) };
  }
  let number = 0;
  return {
    axis: "image",
    places: rows.map((row, at) => (row.image === rows[at - 1]?.image ? number : ++number)),
  };
}

function paddedExtent(values: readonly number[], share: number): number[] {
  const [low = 0, high = 1] = extent(values);
  const padding = (high - low) * share || 0.5;
  return [low - padding, high + padding];
}

/** A dot for each row of one series that has a value. */
export function layOutChart(rows: readonly ResultRow[], quantity: Quantity, { width, height }: Size) {
  const unit = chartedUnit(rows, quantity);
  const { axis, places } = placeRows(rows);
  const points = rows.flatMap((row, at) => {
    const value = row[quantity];
    return value === undefined || (unit && row.unit !== unit) ? [] : [{ row, place: places[at], value }];
  });
  const values = points.map(({ value }) => value);
  const x = scaleLinear(paddedExtent(places, 0.02), [MARGIN.left, width - MARGIN.right]);
  const domain = quantity === "confidence" ? [0, 1] : paddedExtent(values, 0.08);
  const y = scaleLinear(domain, [height - MARGIN.bottom, MARGIN.top]);
  const dots = points.map(({ row, place, value }): Dot => ({ row, x: x(place), y: y(value) }));
  return { axis, x, y, dots };
}

export function nearestDot(dots: readonly Dot[], x: number, y: number, within: number): Dot | undefined {
  const distance = (dot: Dot) => (dot.x - x) ** 2 + (dot.y - y) ** 2;
  const nearest = least(dots, distance);
  return nearest && distance(nearest) < within ** 2 ? nearest : undefined;
}
