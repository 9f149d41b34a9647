import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FrameResult } from "../batch/results/entries.js";
import { readResultPieces } from "../batch/results/read-results.js";
import type { FolderSummary } from "../batch/results/result-folder.js";
import { RESULT_FILES, RESULT_FOLDERS } from "../batch/results/result-layout.js";
import { counted } from "../core/wording.js";
import { frameTitle, UNIT_NAMES } from "../plot/format-regions.js";
import type { Region } from "../regions/index.js";
import { ProblemList } from "./problem-list.js";
import { formatColumns, printable, warn } from "./terminal.js";

const ROWS_SHOWN = 8;
const PROBLEMS_SHOWN = 20;
const SOME_FAILED = 1;

/** Says what a run found, what it left out and where its results are, and sets the exit code. */
export function printRunSummary(
  out: string,
  summary: FolderSummary & { reused?: number; kept?: number },
): void {
  const { run, frames, empty, corrected, doubtful, counts, removed, reused = 0, kept = 0 } = summary;
  printProblems(out, summary);
  if (removed > 0) warn(`Removed ${counted(removed, "file")} of an earlier run, which no longer held.`);
  if (kept > 0) warn(`The folder also keeps files for ${counted(kept, "other frame")}, not in the table.`);
  if (frames > 0) console.log(`${firstRows(out, run.measure.reference !== undefined)}\n`);

  const remarks = Object.entries({ "already done": reused, corrected, "with no region": empty, doubtful });
  const among = remarks.filter(([, count]) => count > 0).map(([remark, count]) => `${count} ${remark}`);
  const without = (["failed", "skipped"] as const).filter((kind) => counts[kind] > 0);
  const sentence = [
    run.shard && `Shard ${run.shard.index}/${run.shard.count}: `,
    `${counted(frames, "frame")} ${run.command === "segment" ? "segmented" : "measured"}`,
    among.length > 0 && ` (${among.join(", ")})`,
    ...without.map((kind) => `; ${counts[kind]} ${kind}`),
  ];
  console.log(`${sentence.filter(Boolean).join("")}.`);
  const names = [...RESULT_FOLDERS.map((name) => `${name}/`), ...Object.values(RESULT_FILES)];
  console.log(`In ${printable(out)}: ${names.filter((name) => existsSync(join(out, name))).join(", ")}`);
  if (doubtful > 0 && run.outputs.includes("report"))
    console.log(
      `Check the doubtful masks before you use their numbers: ${RESULT_FILES.report} shows them first.`,
    );
  // A shard may be dealt only files to skip, so there the merged run decides.
  if (counts.failed > 0 || (frames === 0 && !run.shard)) process.exitCode = SOME_FAILED;
}

function firstRows(out: string, hasReference: boolean): string {
  const rows = [["file", "class", "pixels", "mean", "max", "difference", "unit"]];
  const format = (shown: string[][]) =>
    formatColumns(hasReference ? shown : shown.map((row) => row.toSpliced(5, 1)), 2);
  for (const result of readResultPieces(out)) {
    rows.push(...result.regions.slice(0, 1 + ROWS_SHOWN).map((region) => describeRegion(result, region)));
    if (rows.length > 1 + ROWS_SHOWN) return format([...rows.slice(0, 1 + ROWS_SHOWN), ["…"]]);
  }
  return format(rows);
}

function describeRegion({ file, frame, frames = 1, basis }: FrameResult, region: Region): string[] {
  const doubt = basis === "estimated" ? ` (${basis})` : "";
  return [
    frameTitle({ file, frame: frames > 1 ? frame : undefined }),
    region.part === undefined ? region.class : `${region.class}, part ${region.part}`,
    String(region.pixels),
    region.mean?.toFixed(2) ?? "",
    region.max?.toFixed(2) ?? "",
    region.difference?.toFixed(2) ?? "",
    UNIT_NAMES[region.unit] + doubt,
  ];
}

function printProblems(out: string, { problems, counts }: FolderSummary): void {
  const list = new ProblemList();
  for (const problem of problems) list.add(problem);
  list.print(PROBLEMS_SHOWN, (kind, shown) => {
    if (counts[kind] > shown)
      warn(`…and ${counts[kind] - shown} more, in ${join(out, RESULT_FILES.problems)}.`);
  });
}
