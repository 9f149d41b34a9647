import { join } from "node:path";
import { readBytes, readPieces } from "../../batch/file-pieces.js";
import { readResults } from "../../batch/results/read-results.js";
import { MASK_CLASSES } from "../../batch/results/result-layout.js";
import { type ZipMember, zipPieces } from "../../core/zip-pieces.js";
import type { Download } from "../protocol.js";
import { confined } from "./confine.js";
import type { Reply } from "./serve.js";

export function download(results: string, file: Download): Reply {
  const pathOf = (name: string) => confined(join(results, name), results);
  return {
    type: "application/octet-stream",
    headers: { "Content-Disposition": `attachment; filename="${file}"` },
    // PNGs are compressed already.
    body:
      file === "masks.zip"
        ? zipPieces(maskFiles(results, pathOf), { compress: false })
        : readBytes(pathOf(file)),
  };
}

function* maskFiles(results: string, pathOf: (name: string) => string): Generator<ZipMember> {
  const names = Array.from(readResults(results), ({ name }) => `masks/${name}.png`);
  for (const name of [...names, MASK_CLASSES]) yield [name, readPieces(pathOf(name))];
}
