import type { Runs } from "./runs.js";

/** x is the column and y the row, from 0 at the centre of the top left pixel. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

export function describeShape(runs: Runs): { centroid: Point; box: Box } | undefined {
  if (runs.length === 0) return undefined;
  let [area, sumX, sumY] = [0, 0, 0];
  for (const { y, start, end } of runs) {
    area += end - start;
    sumX += ((end - start) * (start + end - 1)) / 2;
    sumY += (end - start) * y;
  }
  return { centroid: { x: sumX / area, y: sumY / area }, box: boxOf(runs) };
}

/** The least box around one run or more. */
export function boxOf(runs: Runs): Box {
  let [left, right] = [Infinity, 0];
  for (const { start, end } of runs) [left, right] = [Math.min(left, start), Math.max(right, end)];
  const top = runs[0].y;
  return { x: left, y: top, width: right - left, height: runs[runs.length - 1].y + 1 - top };
}
