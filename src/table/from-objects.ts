import { InputError } from "../core/input-error.js";
import type { Column, Table } from "./table.js";

/** What `readTable` gave, or an object for each row. */
export type TableInput = Table | readonly object[];

/** A table of objects has a column for every key that any of them has. `null`, NaN and an absent key are missing. */
export function toTable(input: TableInput, assumedKeys: readonly string[] = []): Table {
  if (!Array.isArray(input) && Array.isArray((input as Table)?.columns)) return input as Table;
  const isRecord = (row: unknown) => typeof row === "object" && row !== null && !Array.isArray(row);
  if (!Array.isArray(input) || !input.every(isRecord)) {
    throw new InputError("not-a-table", {
      problem: "this is neither a table nor an array of objects",
      remedy: "Pass rows such as [{ age: 34, smoker: true }], or await readTable(contents).",
    });
  }
  const names = new Set(assumedKeys);
  for (const row of input) for (const name of Object.keys(row)) names.add(name);
  return {
    rows: input.length,
    rowNumbers: Int32Array.from(input, (_, row) => row + 1),
    columns: Array.from(names, (name) =>
      columnOf(
        name,
        input.map((row) => row[name]),
      ),
    ),
    header: true,
    notes: [],
  };
}

export function columnOf(name: string, cells: readonly unknown[]): Column {
  const numbers = new Float64Array(cells.length);
  const codeOf = new Map<string, number>();
  let codes: Int32Array | undefined;
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    numbers[row] = Number.isFinite(cell) ? (cell as number) : Number.NaN;
    if (Number.isFinite(cell)) continue;
    const text = textOf(cell);
    codes ??= new Int32Array(cells.length);
    codes[row] = codeOf.get(text) ?? codeOf.set(text, codeOf.size + 1).size;
  }
  return { name, numbers, codes, texts: [...codeOf.keys()] };
}

function textOf(cell: unknown): string {
  if (cell instanceof Date) return cell.toJSON() ?? "";
  // A function is what an absent key such as "constructor" gives.
  if (cell === null || cell === undefined || typeof cell === "function") return "";
  return typeof cell === "object" ? JSON.stringify(cell) : String(cell);
}
