import { InputError } from "../core/input-error.js";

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
