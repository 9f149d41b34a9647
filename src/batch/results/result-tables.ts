import type { Region } from "../../regions/index.js";
import { findClass } from "../../regions/options.js";
import { regionTable } from "../../regions/table.js";
import { SETTING_NAMES } from "../../thermal/settings.js";
import type { FrameResult } from "./entries.js";
import type { Problem } from "./problems.js";
import type { RunRecord } from "./run-record.js";

export type Row = (string | number | boolean | null)[];

/** The rows of `regions.csv`, headings first. */
export function* regionRows(run: RunRecord, results: Iterable<FrameResult>): Generator<Row> {
  const table = regionTable(run.measure);
  const columns = frameColumns(run);
  yield ["file", "frame", ...table.columns, ...columns.map(([heading]) => heading)];
  for (const result of results) {
    for (const region of result.regions) {
      const rest = columns.map(([, read]) => read(result, region) ?? null);
      yield [result.file, result.frame, ...table.cells(region), ...rest];
    }
  }
}

type Column = readonly [
  heading: string,
  read: (result: FrameResult, region: Region) => Row[number] | undefined,
];

/** How sure the mask is, and what the temperatures rest on. */
function frameColumns({ command, corrections, classes, measure }: RunRecord): Column[] {
  const given = Object.entries(measure.classEmissivity ?? {});
  const emissivities = new Map(given.map(([name, value]) => [findClass(classes, name), value]));
  const confidence: Column = [
    "confidence",
    (result) => result.confidence && Number(result.confidence.toFixed(4)),
  ];
  const corrected: Column = ["corrected", (result) => result.corrected];
  const settings = SETTING_NAMES.map(
    (name): Column => [
      // These stay in °C when the regions are given in °F.
      name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`).replace(/temperature$/, "$&_c"),
      ({ settings, basis }, { classIndex }) =>
        (name === "emissivity" && basis && emissivities.get(classIndex)) || settings[name],
    ],
  );
  return [
    ...(command === "segment" ? [confidence] : []),
    ...(corrections ? [corrected] : []),
    ["basis", (result) => result.basis],
    ["clipped_in_frame", (result) => result.clipped ?? 0],
    ...settings,
    ["camera", (result) => result.camera],
    ["latitude", (result) => result.gps?.latitude],
    ["longitude", (result) => result.gps?.longitude],
  ];
}

/** The rows of `problems.csv`, headings first. */
export function* problemRows(problems: Iterable<Problem>): Generator<Row> {
  yield ["file", "first_frame", "last_frame", "kind", "reason", "remedy"];
  for (const { file, frames, kind, reason, remedy } of problems) {
    yield [file, frames?.[0] ?? null, frames?.[1] ?? null, kind, reason, remedy ?? null];
  }
}
