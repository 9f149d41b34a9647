import { type MeasureOptions, wantedStatistics } from "./options.js";
import type { Region } from "./region.js";
import { hasThreshold } from "./threshold.js";

type Cell = string | number | null;

type Column = readonly [heading: string, read: (region: Region) => string | number | undefined];

type PlainField = {
  [Key in keyof Region]-?: Region[Key] extends Cell | undefined ? Key : never;
}[keyof Region];

export interface RegionTable {
  readonly columns: string[];
  /** One cell a column; `null` where there is no value. */
  cells(region: Region): Cell[];
}

/** A frame's values are float32, which holds no more digits than this. */
const SIGNIFICANT_DIGITS = 7;

/** Lays regions out as rows. The columns depend on the options alone, so all frames share them. */
export function regionTable(options: MeasureOptions = {}): RegionTable {
  const columns = columnsFor(options);
  return {
    columns: columns.map(([heading]) => heading),
    cells: (region) => columns.map(([, read]) => cellOf(read(region))),
  };
}

export const PROFILE_COLUMNS: readonly string[] = ["class", "part", "distance", "x", "y", "value", "unit"];

/** A row for each pixel of a line, under `PROFILE_COLUMNS`. Other regions have none. */
export function profileRows({ class: name, part, unit, profile = [] }: Region): Cell[][] {
  return profile.map(({ distance, x, y, value }) => [name, part, distance, x, y, value, unit].map(cellOf));
}

function cellOf(value: Cell | undefined): Cell {
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  return isFraction ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : (value ?? null);
}

function columnsFor(options: MeasureOptions): Column[] {
  const { percentiles, hottestPercent } = wantedStatistics(options);
  const split = options.split || options.instances;
  const when = (wanted: unknown, ...columns: Column[]) => (wanted ? columns : []);
  const field = (name: PlainField): Column => [
    name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    (region) => region[name],
  ];
  return [
    field("class"),
    ...when(split || options.rois, field("part")),
    ...(["pixels", "unit", "mean", "median", "sd", "min", "max"] as const).map(field),
    ...percentiles.map((percent, i): Column => [`p${percent}`, (region) => region.percentiles?.[i]]),
    [`hottest_${hottestPercent}pct_mean`, (region) => region.hottestMean],
    ...when(options.reference !== undefined, field("difference"), field("maxDifference")),
    ...when(split, field("side"), field("leftMinusRight"), field("count")),
    ...when(hasThreshold(options), field("share")),
    ...when(options.pixelArea, field("areaM2")),
    ...when(options.rois, ["shape", (region) => region.drawn]),
    ["hottest_x", (region) => region.hottest?.x],
    ["hottest_y", (region) => region.hottest?.y],
    ["centroid_x", (region) => region.centroid?.x],
    ["centroid_y", (region) => region.centroid?.y],
    ["box_x", (region) => region.box?.x],
    ["box_y", (region) => region.box?.y],
    ["box_width", (region) => region.box?.width],
    ["box_height", (region) => region.box?.height],
    field("leftOut"),
    ...when(options.shave, field("shaved")),
    field("time"),
  ];
}
