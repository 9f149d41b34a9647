// The folder of results, as the page gets it: rows, downloads and the report.
import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import { Zip, ZipPassThrough } from "fflate";
import { readBytes, readPieces } from "../../batch/files/read-file.js";
import { type FrameResult, type Problem, readProblems, readResults } from "../../batch/index.js";
import { MASK_CLASSES, RESULT_FILES } from "../../batch/results/result-layout.js";
import { InputError } from "../../core/input-error.js";
import { describeTraining, isDoubtful } from "../../segment/index.js";
import { DOWNLOADS, type Download, isOutOfDate, type ResultRow, type Results } from "../protocol.js";
import { confined } from "./files.js";
import type { Images } from "./images.js";
import type { Runs } from "./runs.js";
import { Refusal, type Reply } from "./serve.js";

/** Without its 64-bit extension, a zip file counts its members in 16 bits. */
const MOST_ZIP_MEMBERS = 0xffff - 1;

/** What the report shows or links to. */
const REPORT_TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".csv", "text/csv; charset=utf-8"],
  [".xlsx", "application/octet-stream"],
]);

export function describeResults(runs: Runs, images: Images): Results {
  const run = runs.ownRun();
  const problems = [...readProblems(runs.path)];
  const inside = new Set(images.inside());
  const linked = images.inputs.filter((input) => !inside.has(input));
  const has = (name: string) => existsSync(join(runs.path, name));
  return {
    rows: [...readResults(runs.path)].flatMap(rowsOf),
    model: run?.kind,
    aboutModel: run?.model && run.kind !== "quick" ? describeTraining(run.model) : [],
    // A `model.json` that is left from an earlier run did not make these results.
    downloads: DOWNLOADS.filter(
      (file) => has(file === "masks.zip" ? MASK_CLASSES : file) && (file !== "model.json" || run?.model),
    ),
    hasReport: has(RESULT_FILES.report),
    omissions: [
      ...problems.filter(({ kind }) => kind !== "warning").map(describe),
      ...linked.map(({ file }) => `${file}: a link leads out of the folder`),
    ],
    warnings: problems.filter(({ kind }) => kind === "warning").map(describe),
  };
}

/** Only the part of `regions.csv` that the page shows, since a video has many rows. */
function rowsOf({
  file,
  frame,
  frames = 1,
  seconds,
  regions,
  confidence,
  corrected,
  fields,
}: FrameResult): ResultRow[] {
  const ofFrame = { image: file, frame, inVideo: frames > 1, seconds, fields };
  return regions.map((region) => {
    const { classIndex, part, count, drawn, time, pixels, unit, mean, median, sd, min, max, clipped } =
      region;
    const figures = { count, pixels, unit, mean, median, sd, min, max, clipped };
    const ofMask = drawn
      ? { corrected: false }
      : { confidence, doubtful: confidence !== undefined && isDoubtful(confidence), corrected };
    return { ...ofFrame, class: region.class, classIndex, part, drawn, time, ...figures, ...ofMask };
  });
}

function describe({ file, frames, reason }: Problem): string {
  return `${file}${frames ? `, frames ${frames.join(" to ")}` : ""}: ${reason}`;
}

/** Figures that are out of date say so in their file's name, which is all that is seen of them later. */
export async function download(runs: Runs, file: Download): Promise<Reply> {
  runs.ownRun();
  const isStale = file !== "model.json" && isOutOfDate(await runs.changes());
  const pathOf = (name: string) => confined(join(runs.path, name), runs.path);
  return {
    type: "application/octet-stream",
    headers: {
      "Content-Disposition": `attachment; filename="${isStale ? file.replace(".", " (out of date).") : file}"`,
    },
    body: file === "masks.zip" ? zipPieces(maskFiles(runs.path, pathOf)) : readBytes(pathOf(file)),
  };
}

/** The report, or a file that it refers to. */
export function reportFile(results: string, name: string): Reply {
  const type = REPORT_TYPES.get(extname(name));
  const path = join(results, name);
  if (!type || !existsSync(path)) throw new Refusal(404, "The results have no such file.");
  return { type, body: readBytes(confined(path, results)) };
}

type ZipMember = readonly [name: string, pieces: Iterable<Uint8Array>];

function maskFiles(results: string, pathOf: (name: string) => string): ZipMember[] {
  const written = [...readResults(results)].flatMap(({ outputs }) => Object.keys(outputs));
  const names = [...new Set([...written.filter((name) => name.startsWith("masks/")), MASK_CLASSES])];
  if (names.length > MOST_ZIP_MEMBERS) {
    throw new InputError("too-large", {
      problem: `a zip file holds at most ${MOST_ZIP_MEMBERS} files`,
      remedy: `Take the masks from ${join(results, "masks")}.`,
    });
  }
  return names.map((name) => [name, readPieces(pathOf(name))]);
}

/** A zip file in pieces, made as its members are read. They are stored as they are: PNGs are packed already. */
function* zipPieces(members: Iterable<ZipMember>): Generator<Uint8Array<ArrayBuffer>> {
  const ready: Uint8Array<ArrayBuffer>[] = [];
  const archive = new Zip((error, piece) => {
    if (error) throw error;
    ready.push(piece);
  });
  for (const [name, pieces] of members) {
    const member = new ZipPassThrough(name);
    archive.add(member);
    for (const piece of pieces) {
      member.push(piece);
      yield* ready.splice(0);
    }
    member.push(new Uint8Array(), true);
  }
  archive.end();
  yield* ready;
}
