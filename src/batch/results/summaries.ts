import { InputError } from "../../core/input-error.js";
import { csvPieces } from "../../io/cells/write-cells.js";
import { formatClassNames } from "../../labels/class-list.js";
import { type CocoImage, formatCoco } from "../../labels/write-outlines.js";
import { errorCode } from "../file-errors.js";
import { type OutputFolder, writeInto } from "../output-folder.js";
import { isResult } from "./entries.js";
import { type Problem, readProblems } from "./problems.js";
import { readEntries, readResults } from "./read-results.js";
import { MASK_CLASSES, RESULT_FILES } from "./result-layout.js";
import { problemRows, type Row, regionRows } from "./result-tables.js";
import type { RunRecord } from "./run-record.js";

export interface RunSummary {
  readonly run: RunRecord;
  /** Frames with a result. */
  readonly frames: number;
  /** Of those, the ones in which no class has a pixel. */
  readonly empty: number;
  readonly corrected: number;
  /** How many problems there are of each kind. */
  readonly counts: Readonly<Record<Problem["kind"], number>>;
  /** The first thousand of each kind; `readProblems` and `problems.csv` have all. */
  readonly problems: readonly Problem[];
}

const PROBLEMS_KEPT = 1000;

/** With a run's entries in order in the journal, writes the files that cover all its frames. */
export async function writeSummaries(folder: OutputFolder, run: RunRecord): Promise<RunSummary> {
  const summary = { run, ...countEntries(folder.path) };
  const rows = () => regionRows(run, readResults(folder.path));
  const { outputs, classes } = run;
  if (outputs.includes("masks")) writeInto(folder, MASK_CLASSES, formatClassNames(classes));
  if (outputs.includes("table")) writeInto(folder, RESULT_FILES.table, csvPieces(rows()));
  if (outputs.includes("coco"))
    writeInto(folder, RESULT_FILES.coco, formatCoco(cocoImages(folder.path), classes));
  if (summary.problems.length > 0) {
    writeInto(folder, RESULT_FILES.problems, csvPieces(problemRows(readProblems(folder.path))));
  }
  if (outputs.includes("report")) {
    const { formatReport } = await import("./result-report.js");
    writeInto(folder, RESULT_FILES.report, await formatReport(folder.path, run, summary.problems.length > 0));
  }
  if (outputs.includes("xlsx")) await writeWorkbook(folder, rows());
  writeInto(folder, RESULT_FILES.run, `${JSON.stringify(run, null, 2)}\n`);
  return summary;
}

function countEntries(path: string): Omit<RunSummary, "run"> {
  const tally = { frames: 0, empty: 0, corrected: 0 };
  let hasProblems = false;
  for (const entry of readEntries(path)) {
    hasProblems ||= !isResult(entry) || entry.warnings !== undefined;
    if (!isResult(entry)) continue;
    tally.frames++;
    if (entry.corrected) tally.corrected++;
    if (entry.regions.every((region) => !region.box)) tally.empty++;
  }
  const counts = { failed: 0, skipped: 0, warning: 0 };
  const problems: Problem[] = [];
  for (const problem of hasProblems ? readProblems(path) : []) {
    if (++counts[problem.kind] <= PROBLEMS_KEPT) problems.push(problem);
  }
  return { ...tally, counts, problems };
}

async function writeWorkbook(folder: OutputFolder, rows: Iterable<Row>): Promise<void> {
  const { formatXlsx } = await import("../../io/cells/write-workbook.js");
  try {
    writeInto(folder, RESULT_FILES.xlsx, await formatXlsx(rows, { sheet: "regions" }));
  } catch (error) {
    if (errorCode(error) !== "too-large") throw error;
    throw new InputError("too-large", {
      at: { file: RESULT_FILES.xlsx },
      problem: "the table has more rows than a spreadsheet can hold",
      remedy: "Run the command again without xlsx, which keeps the frames that are done, and use the CSV.",
    });
  }
}

function* cocoImages(path: string): Generator<CocoImage> {
  for (const { file, name, frames, outlines } of readResults(path)) {
    if (outlines) yield { file: frames === 1 ? file : `${name}.png`, outlines };
  }
}
