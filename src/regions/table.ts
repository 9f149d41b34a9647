import type { Region } from "./measure.js";
import { DEFAULT_HOTTEST_PERCENT, DEFAULT_PERCENTILES, type MeasureOptions } from "./options.js";

type Column = readonly [heading: string, read: (region: Region) => string | number | undefined];

export interface RegionTable {
  readonly columns: string[];
  /** One cell a column; `null` where there is no value. */
  cells(region: Region): (string | number | null)[];
}

/** A frame's values are float32, which holds no more digits than this. */
const SIGNIFICANT_DIGITS = 7;

/** Lays regions out as rows. The columns depend on the options alone, so all frames share them. */
export function regionTable(options: MeasureOptions = {}): RegionTable {
  const columns = columnsFor(options);
  return {
    columns: columns.map(([heading]) => heading),
    cells: (region) =>
      columns.map(([, read]) => {
        const value = read(region) ?? null;
        const fractional = typeof value === "number" && !Number.isInteger(value);
        return fractional ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : value;
      }),
  };
}

function columnsFor(options: MeasureOptions): Column[] {
  const { percentiles = DEFAULT_PERCENTILES, hottestPercent = DEFAULT_HOTTEST_PERCENT } = options;
  const field = (name: Exclude<keyof Region, "percentiles" | "hottest" | "centroid" | "box">): Column => [
    name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    (region) => region[name],
  ];
  return [
    field("class"),
    ...(options.split ? [field("part")] : []),
    ...(["pixels", "unit", "mean", "median", "sd", "min", "max"] as const).map(field),
    ...percentiles.map((percent, i): Column => [`p${percent}`, (region) => region.percentiles?.[i]]),
    [`hottest_${hottestPercent}pct_mean`, (region) => region.hottestMean],
    ...(options.reference === undefined ? [] : [field("difference")]),
    ...(options.split ? [field("side"), field("leftMinusRight")] : []),
    ["hottest_x", (region) => region.hottest?.x],
    ["hottest_y", (region) => region.hottest?.y],
    ["centroid_x", (region) => region.centroid?.x],
    ["centroid_y", (region) => region.centroid?.y],
    ["box_x", (region) => region.box?.x],
    ["box_y", (region) => region.box?.y],
    ["box_width", (region) => region.box?.width],
    ["box_height", (region) => region.box?.height],
    field("leftOut"),
    ...(options.shave ? [field("shaved")] : []),
    field("time"),
  ];
}
