import { InputError } from "../../core/input-error.js";
import { type Cell, csvPieces } from "../../io/cells/write-cells.js";
import { type CocoImage, formatClassNames, formatCoco } from "../../labels/index.js";
import type { Region } from "../../regions/index.js";
import { errorCode } from "../files/file-errors.js";
import { type OutputFolder, writeInto } from "../files/output-folder.js";
import { isResult } from "./entries.js";
import { type Problem, readProblems } from "./problems.js";
import { readEntries, readResultPieces, regionPieces } from "./read-results.js";
import { cocoPicture, MASK_CLASSES, RESULT_FILES } from "./result-layout.js";
import { countRows, lineRows, problemRows, regionRows } from "./result-tables.js";
import type { RunRecord } from "./run-record.js";

export interface RunSummary {
  readonly run: RunRecord;
  /** Frames with a result. */
  readonly frames: number;
  /** Of those, the ones in which no region has a pixel. */
  readonly empty: number;
  readonly corrected: number;
  /** Predicted masks that should be checked before their numbers are used. */
  readonly doubtful: number;
  /** How many problems there are of each kind. */
  readonly counts: Readonly<Record<Problem["kind"], number>>;
  /** The first thousand of each kind; `readProblems` and `problems.csv` have all. */
  readonly problems: readonly Problem[];
}

/** Changes a message before it is written to `problems.csv` or the report. The command puts its flags for options. */
export type Reword = (message: string) => string;

const PROBLEMS_KEPT = 1000;

/** With a run's entries in order in the journal, writes the files that cover all its frames. */
export async function writeSummaries(
  folder: OutputFolder,
  run: RunRecord,
  reword: Reword = String,
): Promise<RunSummary> {
  const { has, ...summary } = surveyEntries(folder.path, run);
  const { outputs, classes, measure } = run;
  const results = () => readResultPieces(folder.path);
  function* problems(): Generator<Problem> {
    for (const { reason, remedy, ...rest } of has.problems ? readProblems(folder.path) : [])
      yield { ...rest, reason: reword(reason), remedy: remedy && reword(remedy) };
  }
  const downloads: string[] = [];
  const write = (name: string, contents: Iterable<string> | Uint8Array) => {
    writeInto(folder, name, contents);
    downloads.push(name);
  };
  if (outputs.includes("masks") && classes.length > 0)
    writeInto(folder, MASK_CLASSES, formatClassNames(classes));
  if (outputs.includes("table")) {
    write(RESULT_FILES.table, csvPieces(regionRows(run, has, results())));
    if (measure.split) write(RESULT_FILES.counts, csvPieces(countRows(run, has, results())));
    if (has.lines) write(RESULT_FILES.profiles, csvPieces(lineRows(run, results())));
  }
  if (outputs.includes("xlsx")) write(RESULT_FILES.xlsx, await workbookOf(regionRows(run, has, results())));
  if (outputs.includes("coco")) write(RESULT_FILES.coco, formatCoco(cocoImages(folder.path), classes));
  if (outputs.includes("video") && !run.shard)
    downloads.push(...(await (await import("./films.js")).writeFilms(folder)));
  if (has.problems) write(RESULT_FILES.problems, csvPieces(problemRows(problems())));
  if (outputs.includes("report")) {
    const { formatReport } = await import("./result-report.js");
    writeInto(
      folder,
      RESULT_FILES.report,
      await formatReport(folder.path, run, problems(), [...downloads, RESULT_FILES.run]),
    );
  }
  writeInto(folder, RESULT_FILES.run, `${JSON.stringify(run, null, 2)}\n`);
  return { run, ...summary };
}

function surveyEntries(path: string, run: RunRecord) {
  const tally = { frames: 0, empty: 0, corrected: 0, doubtful: 0 };
  const has = { problems: false, areas: false, seconds: false, lines: false };
  for (const entry of readEntries(path)) {
    has.problems ||= !isResult(entry) || entry.warnings !== undefined;
    if (!isResult(entry)) continue;
    const someRegion = (test: (region: Region) => unknown) => {
      for (const regions of regionPieces(path, entry)) if (regions.some(test)) return true;
      return false;
    };
    has.areas ||= someRegion(({ areaM2 }) => areaM2 !== undefined);
    has.lines ||= run.rois !== undefined && someRegion(({ profile }) => profile);
    has.seconds ||= entry.seconds !== undefined;
    tally.frames++;
    if (entry.corrected) tally.corrected++;
    if (entry.doubtful && !entry.corrected) tally.doubtful++;
    if (!someRegion(({ box }) => box)) tally.empty++;
  }
  const counts = { failed: 0, skipped: 0, warning: 0 };
  const problems: Problem[] = [];
  for (const problem of has.problems ? readProblems(path) : []) {
    if (++counts[problem.kind] <= PROBLEMS_KEPT) problems.push(problem);
  }
  return { ...tally, counts, problems, has };
}

async function workbookOf(rows: Iterable<Cell[]>): Promise<Uint8Array> {
  const { formatXlsx } = await import("../../io/cells/write-cells.js");
  try {
    return await formatXlsx(rows, { sheet: "regions" });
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
  for (const entry of readEntries(path)) {
    if (!isResult(entry) || !entry.outlines) continue;
    const { file, name, outlines, outputs } = entry;
    // Shards of release 0.1.0 have no pictures.
    yield { file: cocoPicture(name) in outputs ? cocoPicture(name) : file, outlines };
  }
}
