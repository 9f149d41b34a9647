// A task goes to each contestant's own process as a folder: task.json and the raw arrays.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Data } from "./problems.js";

export interface Task {
  readonly job: "fit" | "cross-validate" | "predict";
  readonly l1: number;
  readonly l2: number;
}

export function saveTask(folder: string, task: Task, { X, y }: Data): void {
  const { rows, columns, ...arrays } = X;
  writeFileSync(
    join(folder, "task.json"),
    JSON.stringify({ ...task, rows, columns, isSparse: "indptr" in X }),
  );
  for (const [name, array] of Object.entries({ ...arrays, y })) writeFileSync(join(folder, name), array);
}

export function loadTask(folder: string): Task & Data {
  const { rows, columns, isSparse, ...task } = JSON.parse(readFileSync(join(folder, "task.json"), "utf8"));
  const read = <T>(
    kind: { BYTES_PER_ELEMENT: number; new (b: ArrayBuffer, at: number, length: number): T },
    name: string,
  ) => {
    const { buffer, byteOffset, length } = readFileSync(join(folder, name));
    return new kind(buffer, byteOffset, length / kind.BYTES_PER_ELEMENT);
  };
  const structure = isSparse && { indices: read(Int32Array, "indices"), indptr: read(Int32Array, "indptr") };
  return {
    ...task,
    X: { rows, columns, data: read(Float64Array, "data"), ...structure },
    y: read(Int32Array, "y"),
  };
}
