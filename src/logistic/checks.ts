import { InputError } from "../core/input-error.js";
import { formatCount } from "../core/wording.js";

export function checkLength(name: string, values: ArrayLike<unknown>, rows: number): void {
  if (values?.length === rows) return;
  throw new InputError("length-mismatch", {
    problem: `X has ${rows} rows, but ${name} has ${values?.length ?? "no"} entries`,
    remedy: `Give ${name} one entry for each row.`,
  });
}

/** Checks that there is a finite number for each row, and none below `least`. */
export function checkRowValues(name: string, values: ArrayLike<number>, rows: number, least: number): void {
  checkLength(name, values, rows);
  for (let row = 0; row < rows; row++) {
    if (Number.isFinite(values[row]) && values[row] >= least) continue;
    throw new InputError("bad-row-value", {
      at: { row: row + 1 },
      problem: `${name} holds ${typeof values[row] === "string" ? "text" : values[row]}`,
      remedy: least === 0 ? "Use finite numbers that are not negative." : "Use finite numbers.",
    });
  }
}

export function checkOption(name: string, value: unknown, isValid: boolean, expected: string): void {
  if (isValid) return;
  throw new InputError("bad-option", {
    problem: `the option \`${name}\` is ${typeof value === "number" ? value : JSON.stringify(value)}`,
    remedy: `It must be ${expected}.`,
  });
}

export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  const expected = `one of ${choices.map((choice) => JSON.stringify(choice)).join(", ")}`;
  checkOption(name, value, value === undefined || choices.includes(value), expected);
}

export function checkCount(name: string, value: number, least: number, most = Infinity): void {
  const expected = `a whole number from ${least} ${most < Infinity ? `to ${formatCount(most)}` : "up"}`;
  checkOption(name, value, Number.isInteger(value) && value >= least && value <= most, expected);
}

export function checkShare(name: string, value: number): void {
  checkOption(name, value, typeof value === "number" && value >= 0 && value <= 1, "a number from 0 to 1");
}

export function checkNonNegative(options: Record<string, number | undefined>): void {
  for (const [name, value = 0] of Object.entries(options)) {
    checkOption(name, value, Number.isFinite(value) && value >= 0, "a finite number, 0 or more");
  }
}

/** A misspelt penalty must not give an unpenalised fit. */
export function checkOptionNames(options: object, known: readonly string[]): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || known.includes(name)) continue;
    throw new InputError("bad-option", {
      problem: `there is no option ${name}`,
      remedy: `Choose from ${known.join(", ")}.`,
    });
  }
}

export function checkLevel(level: number): void {
  const isValid = typeof level === "number" && level > 0 && level < 1;
  checkOption("level", level, isValid, "between 0 and 1, such as 0.95");
}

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
