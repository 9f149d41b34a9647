// The folder of results, as the page gets it: rows, downloads and the report.
import { existsSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { zipSync } from "fflate";
import { readBytes } from "../../batch/files/read-file.js";
import { type FrameResult, type Problem, readProblems, readResults } from "../../batch/index.js";
import { MASK_CLASSES, RESULT_FILES } from "../../batch/results/result-layout.js";
import { InputError } from "../../core/input-error.js";
import { decodeText } from "../../io/text.js";
import { describeTraining } from "../../segment/index.js";
import { DOWNLOADS, type ResultRow, type Results } from "../protocol.js";
import { confined } from "./files.js";
import { Refusal, type Reply } from "./serve.js";
import type { Session } from "./session.js";

/** Without its 64-bit extension, a zip file counts its members in 16 bits. */
const MOST_ZIP_MEMBERS = 0xffff - 1;

const FILE_TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  ...[".csv", ".xlsx", ".json", ".zip"].map((ending) => [ending, "application/octet-stream"] as const),
]);

export function describeResults({ runs, images }: Session): Results {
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
function rowsOf(result: FrameResult): ResultRow[] {
  const { file, frame, frames = 1, seconds, fields, confidence, doubtful, corrected } = result;
  const ofFrame = { image: file, frame, inVideo: frames > 1, seconds, fields };
  return result.regions.map((region) => {
    const { classIndex, part, count, drawn, time, pixels, unit, mean, median, sd, min, max } = region;
    const figures = { count, pixels, unit, mean, median, sd, min, max, clipped: region.clipped };
    const ofMask = drawn ? {} : { confidence, doubtful, corrected };
    return { ...ofFrame, class: region.class, classIndex, part, drawn, time, ...figures, ...ofMask };
  });
}

function describe({ file, frames, reason }: Problem): string {
  return `${file}${frames ? `, frames ${frames.join(" to ")}` : ""}: ${reason}`;
}

/** What a report that is out of date shows above its title, also in print. */
const OUTDATED_NOTE = `<p role="alert" style="padding: 1em; border: 2px solid #b3261e"><b>Out of date.</b>
These are not the results of the folder as it is now. Measure it again in the studio.</p>`;

/** The report, a picture in it, or a download. What is out of date says so, if only in its file's name. */
export async function resultFile({ runs, images, look }: Session, name: string): Promise<Reply> {
  const results = confined(runs.path, images.root);
  const read = (file: string) => readBytes(confined(join(results, file), results));
  const type = FILE_TYPES.get(extname(name));
  if (!type || !existsSync(join(runs.path, name === "masks.zip" ? MASK_CLASSES : name)))
    throw new Refusal(404, "The results have no such file.");
  const body = name === "masks.zip" ? zipMasks(runs.path, read) : read(name);
  if (type.startsWith("image/")) return { type, body };

  await look();
  const isOutdated = name !== "model.json" && !(await runs.changes()).current;
  if (type.startsWith("text/html"))
    return { type, body: isOutdated ? decodeText(body).replace("<body>", `<body>${OUTDATED_NOTE}`) : body };
  const shownName = isOutdated ? basename(name).replace(".", " (out of date).") : basename(name);
  const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(shownName)}`;
  return { type, body, headers: { "Content-Disposition": disposition } };
}

function zipMasks(results: string, read: (name: string) => Uint8Array): Uint8Array {
  const written = [...readResults(results)].flatMap(({ outputs }) => Object.keys(outputs));
  const names = new Set([...written.filter((name) => name.startsWith("masks/")), MASK_CLASSES]);
  if (names.size > MOST_ZIP_MEMBERS) {
    throw new InputError("too-large", {
      problem: `a zip file holds at most ${MOST_ZIP_MEMBERS} files`,
      remedy: `Take the masks from ${join(results, "masks")}.`,
    });
  }
  // PNGs are packed already.
  return zipSync(Object.fromEntries([...names].map((name) => [name, read(name)])), { level: 0 });
}
