import { join } from "node:path";
import { readBytes, readPieces } from "../../batch/file-pieces.js";
import { readResults } from "../../batch/results/read-results.js";
import { MASK_CLASSES } from "../../batch/results/result-layout.js";
import { InputError } from "../../core/input-error.js";
import type { Download } from "../protocol.js";
import { confined } from "./confine.js";
import type { Reply } from "./serve.js";
import { MOST_ZIP_MEMBERS, type ZipMember, zipPieces } from "./zip-pieces.js";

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
