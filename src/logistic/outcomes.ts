import { InputError } from "../core/input-error.js";
import { checkOption, checkRowValues } from "./checks.js";

/** Whether the event happened in each row: 1 or true if it did, 0 or false if not. */
export type Outcomes = ArrayLike<number | boolean>;

export function checkOutcomes(y: Outcomes, rows: number): void {
  checkLengths(y.length, rows);
  for (let i = 0; i < y.length; i++) {
    if (y[i] === 0 || y[i] === 1 || typeof y[i] === "boolean") continue;
    throw new InputError("not-binary", {
      at: { row: i + 1 },
      problem: `the outcome is ${typeof y[i] === "string" ? `"${y[i]}"` : y[i]}, not 0 or 1`,
      remedy: "Say which label is the event, as in y.map((label) => label === event).",
    });
  }
}

export function checkLengths(labels: number, rows: number): void {
  if (labels === rows && rows > 0) return;
  throw new InputError(labels === rows ? "no-rows" : "length-mismatch", {
    problem: `there are ${labels} labels for ${rows} rows`,
    remedy: "Give at least one row, and one label for each.",
  });
}

export function checkProbabilities(p: ArrayLike<number>): void {
  for (let i = 0; i < p.length; i++) {
    if (typeof p[i] === "number" && p[i] >= 0 && p[i] <= 1) continue;
    throw new InputError("not-a-probability", {
      at: { row: i + 1 },
      problem: `${p[i]} is not a probability`,
      remedy: "Give numbers from 0 to 1; sigmoid turns log-odds into them.",
    });
  }
}

export function checkWeights(weights: ArrayLike<number> | undefined, rows: number): void {
  if (!weights) return;
  checkRowValues("weights", weights, rows, 0);
  checkOption("weights", "all 0", Array.prototype.some.call(weights, Boolean), "above 0 in some row");
}

export function checkTwoClasses(classes: number, subject: string): void {
  if (classes === 2) return;
  throw new InputError(classes < 2 ? "one-class" : "not-binary", {
    problem: `${subject} needs two classes, and the labels have ${classes}`,
    remedy: classes < 2 ? "Give rows of both classes." : "Take one class against the rest.",
  });
}
