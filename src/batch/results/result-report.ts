import { segmentationReportPieces } from "../../plot/segmentation-report/report.js";
import { SETTING_NAMES, SETTING_RULES } from "../../thermal/settings.js";
import { readProblems } from "./problems.js";
import { readResults } from "./read-results.js";
import { RESULT_FILES } from "./result-layout.js";
import type { RunRecord } from "./run-record.js";

/** The page for a finished journal. It holds no date or path, so equal runs give equal pages. */
export function formatReport(
  folder: string,
  run: RunRecord,
  hasProblems: boolean,
): Promise<Iterable<string>> {
  const tables = (["table", "xlsx", "coco"] as const).filter((kind) => run.outputs.includes(kind));
  const downloads = [...tables, ...(hasProblems ? (["problems"] as const) : []), "run" as const];
  return segmentationReportPieces({
    frames: reportFrames(folder, run),
    problems: hasProblems ? reportProblems(folder) : [],
    notes: run.note ? [run.note] : [],
    settings: describeSettings(run),
    downloads: downloads.map((kind) => RESULT_FILES[kind]),
  });
}

function* reportFrames(folder: string, { outputs }: RunRecord) {
  for (const { file, frame, frames = 1, name, confidence, corrected, basis, regions } of readResults(
    folder,
  )) {
    const overlay = outputs.includes("overlays") ? `overlays/${name}.png` : undefined;
    yield { file, frame: frames > 1 ? frame : undefined, overlay, confidence, corrected, basis, regions };
  }
}

function* reportProblems(folder: string) {
  for (const { file, frames: [frame, last] = [], kind, reason } of readProblems(folder)) {
    yield { file, frame, kind, reason: last === frame ? reason : `${reason} (and so up to frame ${last})` };
  }
}

function describeSettings({ version, command, model, find, classes, read, measure, shard }: RunRecord) {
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
    ["Other camera settings", "as stored in each file, and listed in the table"],
    ["Emissivity by class", emissivities.join(", ")],
    ["Unit of the stored numbers", read.unit],
    ["Scale", read.scale],
    ["Offset", read.offset],
    ["Range of the colour bar", read.range?.join(" to ")],
    ["Palette of the pictures", read.palette],
    ["Edge pixels shaved", measure.shave],
    ["Reference class", measure.reference],
    ["Split into parts", measure.split && "yes"],
  ];
  return facts.flatMap(([name, value]): [string, string][] =>
    value || value === 0 ? [[`${name}`, `${value}`]] : [],
  );
}
