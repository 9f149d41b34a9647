import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type DesignOptions, designMatrix, readTable } from "../../src/table/index.js";
import type { Task } from "./files.js";
import { awkward, correlated, type Data, independent, sparse } from "./problems.js";

export interface Case extends Partial<Task> {
  readonly group: string;
  readonly name: string;
  load(): Data | Promise<Data>;
}

export function simulatedCases(seed: number, scale: number): Case[] {
  const shape = (rows: number, columns: number, classes = 2) => ({
    rows: Math.round(rows * scale),
    columns,
    classes,
    seed,
  });
  const both = (group: string, size: string, dimensions: ReturnType<typeof shape>) =>
    [independent, awkward].map((make) => ({
      group,
      name: `${size}-${make.name}`,
      load: () => make(dimensions),
    }));
  return [
    ...both("dense", "tall", shape(1_000_000, 32)),
    ...both("dense", "wide", shape(100_000, 200)),
    ...both("dense", "small", shape(1000, 12)),
    ...both("softmax", "softmax", shape(100_000, 50, 7)),
    { group: "sparse", name: "words", load: () => sparse(shape(150_000, 40_000), 40) },
    { group: "l1", name: "lasso", l1: 1e-3, l2: 0, load: () => correlated(shape(60_000, 150)) },
    {
      group: "l1",
      name: "path",
      job: "cross-validate",
      l1: 1e-3,
      l2: 0,
      load: () => correlated(shape(20_000, 100)),
    },
    {
      group: "predict",
      name: "probabilities",
      job: "predict",
      load: () => independent(shape(1_000_000, 32)),
    },
  ];
}

export function namedCases(names: readonly string[], seed: number): Case[] {
  return names.flatMap((name) => {
    const [, rows, columns, kind] = /^(\d+)x(\d+)-(independent|awkward)$/.exec(name) ?? [];
    const shape = { rows: Number(rows), columns: Number(columns), seed };
    return kind
      ? { group: "named", name, load: () => (kind === "awkward" ? awkward : independent)(shape) }
      : [];
  });
}

const TABLES: Record<string, DesignOptions> = {
  a9a: {},
  "adult-train.csv": {},
  "spam.csv": { exclude: ["test"] },
  "letter.csv": { target: "lettr" },
  "mnist_5k.csv.gz": { target: "c785" },
};

export function realCases(dataFolder: string): Case[] {
  return Object.entries(TABLES).map(([name, options]) => ({
    group: "real",
    name,
    async load() {
      const table = await readTable(readFileSync(join(dataFolder, "tables", name)), { name });
      const { X, y } = designMatrix(table, options);
      return { X, y: Int32Array.from(y) };
    },
  }));
}
