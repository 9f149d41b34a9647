import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import { atFile } from "../batch/files/file-errors.js";
import { type OutputRules, writeOutput } from "../batch/files/output-file.js";
import { checkTableSize } from "../io/cells/sheets.js";
import { type Column, formatXlsx, readTable, type Table, type TableOptions } from "../table/index.js";
import { prepareToRead } from "../table/read/body.js";
import { csvOfColumns, rowsOf } from "../table/write-columns.js";
import { warn } from "./terminal.js";

const STANDARD_INPUT = "-";

/** The paths under which a table's file could be overwritten. Standard input may be a redirected file. */
export function inputPaths(...paths: (string | undefined)[]): string[] {
  return paths.flatMap((path) => (path === STANDARD_INPUT ? "/dev/stdin" : (path ?? [])));
}

/** Writes a table as a workbook, as TSV or else as CSV, by the file's extension. */
export async function writeColumns(
  path: string,
  columns: readonly Column[],
  rules: OutputRules,
): Promise<void> {
  const extension = extname(path).toLowerCase();
  const delimiter = extension === ".tsv" ? "\t" : ",";
  writeOutput(
    path,
    extension === ".xlsx" ? await formatXlsx(rowsOf(columns)) : csvOfColumns(columns, { delimiter }),
    rules,
  );
}

/** Reads a file or standard input as a table, and tells the user what was skipped. */
export async function loadTable(path: string, options: TableOptions): Promise<Table> {
  const name = path === STANDARD_INPUT ? "standard input" : path;
  const table = await readTable(path === STANDARD_INPUT ? await readStandardInput(name) : readWhole(path), {
    ...options,
    name,
  });
  for (const note of table.notes) warn(note);
  return table;
}

function readWhole(path: string): Uint8Array {
  return atFile(path, () => {
    const { size } = statSync(path);
    checkTableSize(size, path);
    prepareToRead(size);
    return readFileSync(path);
  });
}

async function readStandardInput(name: string): Promise<Uint8Array> {
  const pieces: Buffer[] = [];
  let length = 0;
  for await (const piece of process.stdin) {
    length += piece.length;
    checkTableSize(length, name);
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}
