import type { Cell } from "../../io/cells/write-cells.js";
import { findClass, PROFILE_COLUMNS, profileRows, type Region, regionTable } from "../../regions/index.js";
import { SETTING_NAMES } from "../../thermal/settings.js";
import type { FrameResult } from "./entries.js";
import type { Problem } from "./problems.js";
import type { RunRecord } from "./run-record.js";

/** What some frames of a run have, and so the tables need a column for. */
export interface Extras {
  readonly areas: boolean;
  readonly seconds: boolean;
}

type Column = readonly [heading: string, read: (result: FrameResult, region: Region) => Cell];

const TIME: Column = ["time", (_, region) => region.time];
const SECONDS: Column = ["seconds", (result) => result.seconds];

/** The rows of `regions.csv`, headings first. */
export function regionRows(run: RunRecord, extras: Extras, results: Iterable<FrameResult>): Iterable<Cell[]> {
  const table = regionTable({
    ...run.measure,
    rois: run.rois && [],
    pixelArea: extras.areas ? 1 : undefined,
  });
  const after = [...(extras.seconds ? [SECONDS] : []), ...frameColumns(run)];
  return rowsOf(run, results, table.columns, after, ({ regions }) =>
    regions.map((region) => [region, table.cells(region)]),
  );
}

/** The rows of `counts.csv`: one for each class in each frame. */
export function countRows(run: RunRecord, extras: Extras, results: Iterable<FrameResult>): Iterable<Cell[]> {
  let last = "";
  return rowsOf(
    run,
    results,
    ["class", "count"],
    [TIME, ...(extras.seconds ? [SECONDS] : [])],
    ({ name, regions }) =>
      // Every part has its class's count, and a class's parts follow one another.
      regions.flatMap((region): [Region, Cell[]][] => {
        const key = `${region.classIndex} ${name}`;
        const isFirst = region.count !== undefined && key !== last;
        last = key;
        return isFirst ? [[region, [region.class, region.count]]] : [];
      }),
  );
}

/** The rows of `profiles.csv`: one for each pixel along each line in each frame. */
export function lineRows(run: RunRecord, results: Iterable<FrameResult>): Iterable<Cell[]> {
  return rowsOf(run, results, PROFILE_COLUMNS, [], ({ regions }) =>
    regions.flatMap((region) => profileRows(region).map((cells): [Region, Cell[]] => [region, cells])),
  );
}

/** Every table starts with the file and the frame, and ends with what the field log says of them. */
function* rowsOf(
  { fields = [] }: RunRecord,
  results: Iterable<FrameResult>,
  headings: readonly string[],
  after: readonly Column[],
  cellsOf: (result: FrameResult) => [Region, Cell[]][],
): Generator<Cell[]> {
  const own = ["file", "frame", ...headings, ...after.map(([heading]) => heading)];
  yield [...own, ...fields.map((name) => (own.includes(name.toLowerCase()) ? `log_${name}` : name))];
  for (const result of results) {
    const logged = fields.map((name) => fieldCell(result.fields?.[name]));
    for (const [region, cells] of cellsOf(result))
      yield [
        result.file,
        result.frame,
        ...cells,
        ...after.map(([, read]) => read(result, region)),
        ...logged,
      ];
  }
}

/** A number stays one in a workbook, but an ear tag such as 007 keeps its zeros. */
function fieldCell(text = ""): Cell {
  return text === "" ? null : /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(text) ? Number(text) : text;
}

/** How sure the mask is, and what the temperatures rest on. */
function frameColumns({ command, corrections, blackbody, classes, measure, rois }: RunRecord): Column[] {
  const emissivities = new Map(
    Object.entries(measure.classEmissivity ?? {}).map(([name, value]) => [
      rois ? name : classes[findClass(classes, name)],
      value,
    ]),
  );
  const rounded = (value?: number) => value && Number(value.toFixed(4));
  const when = (wanted: unknown, column: Column) => (wanted ? [column] : []);
  const settings = SETTING_NAMES.map(
    (name): Column => [
      // These stay in °C when the regions are given in °F.
      name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`).replace(/temperature$/, "$&_c"),
      ({ settings, basis }, region) =>
        (name === "emissivity" && basis && emissivities.get(region.class)) || settings[name],
    ],
  );
  return [
    ...when(command === "segment", ["confidence", (result) => rounded(result.confidence)]),
    ...when(corrections, ["corrected", (result) => result.corrected]),
    ["basis", (result) => result.basis],
    ["clipped_in_frame", (result) => result.clipped ?? 0],
    ...when(blackbody, ["blackbody_offset_c", (result) => rounded(result.blackbodyOffset)]),
    ...settings,
    ["camera", (result) => result.camera],
    ["latitude", (result) => result.gps?.latitude],
    ["longitude", (result) => result.gps?.longitude],
  ];
}

/** The rows of `problems.csv`, headings first. */
export function* problemRows(problems: Iterable<Problem>): Generator<Cell[]> {
  yield ["file", "first_frame", "last_frame", "kind", "reason", "remedy"];
  for (const { file, frames, kind, reason, remedy } of problems)
    yield [file, frames?.[0], frames?.[1], kind, reason, remedy];
}
