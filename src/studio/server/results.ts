import { join } from "node:path";
import { Zip, ZipPassThrough } from "fflate";
import { readBytes, readPieces } from "../../batch/file-pieces.js";
import { type Problem, readProblems } from "../../batch/results/problems.js";
import { readResults } from "../../batch/results/read-results.js";
import { MASK_CLASSES } from "../../batch/results/result-layout.js";
import { InputError } from "../../core/input-error.js";
import type { Download, Results } from "../protocol.js";
import { confined } from "./files.js";
import type { Images } from "./images.js";
import type { Reply } from "./serve.js";

/** The part of `regions.csv` that the page shows. */
export function readResultRows(folder: string, images: Images): Results {
  const rows = [...readResults(folder)].flatMap(({ file: image, frame, regions, confidence, corrected }) =>
    regions.map((region) => ({ ...region, image, frame, confidence, corrected })),
  );
  const problems = [...readProblems(folder)];
  const inside = new Set(images.inside());
  const linked = images.inputs
    .filter((input) => !inside.has(input))
    .map(({ file }) => `${file}: a link leads out of the folder`);
  return {
    rows,
    omissions: [...problems.filter(({ kind }) => kind !== "warning").map(describe), ...linked],
    warnings: problems.filter(({ kind }) => kind === "warning").map(describe),
  };
}

function describe({ file, frames, reason }: Problem): string {
  return `${file}${frames ? `, frames ${frames.join(" to ")}` : ""}: ${reason}`;
}

export function download(results: string, file: Download): Reply {
  const pathOf = (name: string) => confined(join(results, name), results);
  return {
    type: "application/octet-stream",
    headers: { "Content-Disposition": `attachment; filename="${file}"` },

    body: file === "masks.zip" ? zipPieces(maskFiles(results, pathOf)) : readBytes(pathOf(file)),
  };
}

function maskFiles(results: string, pathOf: (name: string) => string): ZipMember[] {
  const names = [...Array.from(readResults(results), ({ name }) => `masks/${name}.png`), MASK_CLASSES];
  if (names.length > MOST_ZIP_MEMBERS) {
    throw new InputError("too-large", {
      problem: `a zip file holds at most ${MOST_ZIP_MEMBERS} files`,
      remedy: `Take the masks from ${join(results, "masks")}.`,
    });
  }
  return names.map((name) => [name, readPieces(pathOf(name))]);
}

type ZipMember = readonly [name: string, pieces: Iterable<Uint8Array>];

/** Without its 64-bit extension, a zip file counts its members in 16 bits. */
const MOST_ZIP_MEMBERS = 0xffff - 1;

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
