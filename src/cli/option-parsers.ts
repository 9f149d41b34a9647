import { InvalidArgumentError } from "commander";

interface Bounds {
  readonly min?: number;
  readonly max?: number;
  /** A lower bound that is itself refused. */
  readonly above?: number;
}

/** A parser of finite numbers. Commander turns what these parsers throw into a usage error. */
export function numberOption(bounds: Bounds = {}): (text: string) => number {
  return (text) => parseBounded(text, bounds, "a number", Number.isFinite);
}

export function integerOption(bounds: Bounds = {}): (text: string) => number {
  return (text) => parseBounded(text, bounds, "a whole number", Number.isSafeInteger);
}

/** Parses `A,B`. An option that is given again adds to its list. */
export function listOption(text: string, earlier: readonly string[] = []): string[] {
  const items = text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
  if (items.length === 0) throw new InvalidArgumentError("Give at least one value.");
  return [...earlier, ...items];
}

/** A parser of `A,B` where each item is one of `choices`. */
export function choicesOption<T extends string>(choices: readonly T[]): (text: string, earlier?: T[]) => T[] {
  return (text, earlier) =>
    listOption(text, earlier).map((item) => {
      const choice = choices.find((candidate) => candidate === item);
      if (!choice) throw new InvalidArgumentError(`Choose from ${choices.join(", ")}.`);
      return choice;
    });
}

function parseBounded(text: string, bounds: Bounds, kind: string, isKind: (value: number) => boolean) {
  const { min = -Infinity, max = Infinity, above = -Infinity } = bounds;
  const value = text.trim() === "" ? Number.NaN : Number(text);
  if (isKind(value) && value >= min && value <= max && value > above) return value;
  if (/^[-+]?\d+,\d+$/.test(text) && isKind(0.5))
    throw new InvalidArgumentError(`Write a decimal point instead of the comma: ${text.replace(",", ".")}.`);
  const limits = [
    min > -Infinity && ` at least ${min}`,
    above > -Infinity && ` above ${above}`,
    max < Infinity && ` at most ${max}`,
  ].filter(Boolean);
  throw new InvalidArgumentError(`It must be ${kind}${limits.length > 0 ? "," : ""}${limits.join(" and")}.`);
}
