import { type ReportFrame, segmentationReportPieces } from "../../plot/segmentation-report/report.js";
import { SETTING_NAMES, SETTING_RULES } from "../../thermal/settings.js";
import type { Problem } from "./problems.js";
import { readResults, seriesOf } from "./read-results.js";
import type { RunRecord } from "./run-record.js";

/** The page for a finished journal. It holds no date or path, so equal runs give equal pages. */
export function formatReport(
  folder: string,
  run: RunRecord,
  problems: Iterable<Problem>,
  downloads: readonly string[],
): Promise<Iterable<string>> {
  return segmentationReportPieces({
    title: run.title,
    frames: reportFrames(folder, run),
    problems: reportProblems(problems),
    notes: run.note ? [run.note] : [],
    settings: describeSettings(run),
    downloads,
  });
}

const LOGGED_TIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?$/;

/** Frames share a curve if they agree in the field log's first fact, or else if they are in one folder and have times. */
function* reportFrames(folder: string, { fields: columns = [] }: RunRecord): Generator<ReportFrame> {
  for (const result of readResults(folder)) {
    const { file, frame, frames = 1, name, fields = {}, outputs } = result;
    const { confidence, doubtful, corrected, basis, seconds, regions } = result;
    const written = (...files: string[]) => files.find((output) => output in outputs);
    const facts = columns.map((column) => fields[column] ?? "");
    const time = facts.find((fact) => LOGGED_TIME.test(fact));
    const isTimed = time ?? regions[0]?.time;
    const series = facts.find((fact) => fact !== time) || (isTimed && seriesOf(result).slice(0, -1));
    yield {
      ...{ file, confidence, doubtful, corrected, basis, seconds, regions },
      ...(frames > 1 ? { frame } : { series: series || undefined, time: time && withClock(time) }),
      caption: columns.flatMap((column, i) => (facts[i] ? `${column}: ${facts[i]}` : [])).join(", "),
      overlay: written(`overlays/${name}.png`),
      photo: written(`visible/${name}.jpg`, `visible/${name}.png`),
    };
  }
}

function withClock(time: string): string {
  return time.includes(":") ? time.replace(" ", "T") : `${time}T00:00`;
}

function* reportProblems(problems: Iterable<Problem>) {
  for (const { file, frames: [frame, last] = [], kind, reason } of problems) {
    yield { file, frame, kind, reason: last === frame ? reason : `${reason} (and so up to frame ${last})` };
  }
}

function describeSettings(run: RunRecord) {
  const { version, command, model, find, classes, read, measure, blackbody, span, shard } = run;
  const emissivities = Object.entries(measure.classEmissivity ?? {}).map(
    ([name, value]) => `${name}: ${value}`,
  );
  const overrides = SETTING_NAMES.map((name) => {
    const { label, suffix } = SETTING_RULES[name];
    return [
      label.charAt(0).toUpperCase() + label.slice(1),
      read[name] !== undefined && `${read[name]}${suffix}`,
    ];
  });
  const facts = [
    ["Made by", `thermologit ${version}, ${command}`],
    ["Model's SHA-256", model?.sha256],
    ["Model's held-out IoU", model?.heldOutIoU?.toFixed(3)],
    ["Looked for, without a model", find],
    ["Classes", classes.join(", ")],
    ["Shard", shard && `${shard.index} of ${shard.count}`],
    ...overrides,
    ["Other camera settings", "from each file or the field log, and listed in the table"],
    ["Emissivity by class", emissivities.join(", ")],
    ["Unit of the stored numbers", read.unit],
    ["Scale", read.scale],
    ["Offset", read.offset],
    ["Range of the colour bar", read.range?.join(" to ")],
    ["Palette of the pictures", read.palette],
    ["Band", read.band],
    ["Blackbody", blackbody && `${blackbody.roi} at ${blackbody.temperature} °C`],
    ["Only pixels above", measure.above],
    ["Only pixels below", measure.below],
    ["Smallest part, in pixels", measure.minPixels],
    ["Colour scale of the overlays", span?.map((end) => Number(end.toPrecision(4))).join(" to ")],
    ["Edge pixels shaved", measure.shave],
    ["Reference", measure.reference],
    ["Split into parts", measure.split && "yes"],
  ];
  return facts.flatMap(([name, value]): [string, string][] =>
    value || value === 0 ? [[`${name}`, `${value}`]] : [],
  );
}
