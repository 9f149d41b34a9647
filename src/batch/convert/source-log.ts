import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { atFile } from "../file-errors.js";
import { readLines, readPieces } from "../file-pieces.js";
import { foreignFileError } from "../output-file.js";
import { isReplaceable, type OutputFolder, statePath, writeInto } from "../output-folder.js";
import { hasStamp, type Stamp, sortedStamps, stampOf } from "../stamps.js";

const SOURCES_FILE = "sources.jsonl";
const QUOTED_OUTPUT = /^\{"output":("(?:[^"\\]|\\.)*")/;

/**
 * Runs work that adds to `sources.jsonl`, a line for each converted file. For a CSV that is the only record of
 * its settings, so earlier runs' lines stay unless their files are replaced.
 */
export async function withSourceLog(
  folder: OutputFolder,
  work: (logSource: (output: string, source: object) => void) => Promise<void>,
): Promise<void> {
  const path = join(folder.path, SOURCES_FILE);
  if (!isReplaceable(folder, SOURCES_FILE)) throw foreignFileError(path);
  const draft = statePath(folder.path, "drafts", `${process.pid}-${SOURCES_FILE}`);
  const outputs: Stamp[] = [];
  function* pieces() {
    const replaced = sortedStamps(outputs);
    for (const line of existsSync(path) ? readLines(path) : []) {
      const output = QUOTED_OUTPUT.exec(line.toString())?.[1];
      if (output && !hasStamp(replaced, stampOf(output))) yield line;
    }
    yield* readPieces(draft);
  }
  try {
    await work((output, source) => {
      const line = `${JSON.stringify({ output, ...source })}\n`;
      atFile(path, () => appendFileSync(draft, line, { flag: outputs.length > 0 ? "a" : "w" }));
      outputs.push(stampOf(JSON.stringify(output)));
    });
    if (outputs.length > 0) writeInto(folder, SOURCES_FILE, pieces());
  } finally {
    rmSync(draft, { force: true });
  }
}
