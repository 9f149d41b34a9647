import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Zip, ZipPassThrough } from "fflate";
import { readResults } from "../../batch/results/read-results.js";
import type { Download } from "../protocol.js";
import { confined } from "./confine.js";
import type { Reply } from "./serve.js";

export function download(results: string, file: Download): Reply {
  const read = (name: string) => readFileSync(confined(join(results, name), results));
  return {
    type: "application/octet-stream",
    headers: { "Content-Disposition": `attachment; filename="${file}"` },
    body: file === "masks.zip" ? zip(maskNames(results), read) : read(file),
  };
}

function maskNames(results: string): string[] {
  return Array.from(readResults(results), ({ name }) => `masks/${name}.png`).concat("masks/classes.txt");
}

/** One file in memory at a time. PNGs are compressed already, so they are only stored. */
function* zip(names: readonly string[], read: (name: string) => Uint8Array): Generator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const archive = new Zip((error, chunk) => {
    if (error) throw error;
    ready.push(chunk);
  });
  for (const name of names) {
    const entry = new ZipPassThrough(name);
    archive.add(entry);
    entry.push(read(name), true);
    yield* ready.splice(0);
  }
  archive.end();
  yield* ready;
}
