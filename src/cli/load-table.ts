import { readFileSync, statSync } from "node:fs";
import { atFile } from "../batch/file-errors.js";
import { checkTableSize } from "../io/cells/sheets.js";
import { readTable, type TableOptions } from "../table/read/read-table.js";
import type { Table } from "../table/table.js";
import { warn } from "./terminal.js";

const STANDARD_INPUT = "-";

/** The paths under which a table's file could be overwritten. Standard input may be a redirected file. */
export function inputPaths(path: string): string[] {
  return [path === STANDARD_INPUT ? "/dev/stdin" : path];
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
    checkTableSize(statSync(path).size, path);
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
