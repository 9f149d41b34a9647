import { InputError } from "../../core/input-error.js";
import { counted } from "../../core/wording.js";
import type { Model } from "../../logistic/index.js";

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
