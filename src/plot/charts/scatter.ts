import { InputError } from "../../core/input-error.js";
import { seededRandom } from "../../core/random.js";
import { counted } from "../../core/wording.js";
import type { Label, Model } from "../../logistic/index.js";
import type { ScatterOptions } from "../render/chart.js";
import { BLUE, drawable, type Layer, ORANGE } from "./layout.js";

/** More would only hide each other, and make the file large. */
const MOST_POINTS = 2000;
/** A sample keeps about this many rows of a rare class, so that it still shows. */
const FEWEST_OF_A_CLASS = 50;
/** How far a value of 0 or 1 is moved, so that equal rows show. */
export const JITTER = 0.04;
const COLOURS = [BLUE, ORANGE, "#009e73", "#cc79a7", "#e6a000", "#56b4e9", "#555555"];

interface Classes {
  readonly classes: readonly Label[];
  readonly codes: ArrayLike<number>;
}

/** A point for each row, or for a seeded sample of them, with a colour and a shape for each class. */
export function scatter(
  { classes, codes }: Classes,
  place: (row: number) => { x: number; y: number },
  { classNames }: ScatterOptions,
): Layer {
  const names = classes.map((label, k) => drawable(classNames?.[k] ?? String(label)));
  const rows = sampleRows({ classes, codes });
  const title = rows.length < codes.length ? `${rows.length} of ${codes.length} rows` : null;
  const byClass = { field: "name", type: "nominal", title } as const;
  return {
    data: { values: rows.map((row) => ({ ...place(row), name: names[codes[row]] })) },
    mark: { type: "point", filled: true, size: rows.length > 500 ? 18 : 40, opacity: 0.65 },
    encoding: {
      x: { field: "x", type: "quantitative" },
      y: { field: "y", type: "quantitative" },
      color: { ...byClass, scale: { domain: names, range: COLOURS } },
      shape: { ...byClass, scale: { domain: names } },
    },
  };
}

function sampleRows({ classes, codes }: Classes): number[] {
  const counts = classes.map(() => 0);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  const fewest = Math.min(FEWEST_OF_A_CLASS, MOST_POINTS / classes.length);
  const shares = counts.map((count) => Math.max(MOST_POINTS / codes.length, fewest / count));
  const random = seededRandom(0);
  const rows: number[] = [];
  for (let row = 0; row < codes.length; row++) if (random() < shares[codes[row]]) rows.push(row);
  return rows;
}

export function checkFinite(values: ArrayLike<number>): void {
  for (let i = 0; i < values.length; i++) {
    if (Number.isFinite(values[i])) continue;
    throw new InputError("not-finite", {
      at: { row: i + 1 },
      problem: `${values[i]} cannot be drawn`,
      remedy: "Give one finite number for each row.",
    });
  }
}

export function checkColumns({ coefficients }: Model, columns: number): void {
  if (coefficients.length === 1 && coefficients[0].length === columns) return;
  throw new InputError("wrong-model", {
    problem: `this chart needs a model of two classes and ${counted(columns, "column")}`,
    remedy: "Fit one to the columns that are drawn.",
  });
}
