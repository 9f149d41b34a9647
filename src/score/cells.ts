// What a new cell means to a model that was fitted on others.
import { parseAmount } from "../io/cells/numbers.js";
import { fold } from "../io/cells/spelling.js";
import { type Feature, type LetterCase, type Level, POOLED } from "./model.js";

export const UNSEEN = -1;

/** Finds a value among levels: as written, else as a number, else whatever its case. */
export function levelFinder(levels: readonly Level[], letterCase?: LetterCase): (value: Level) => number {
  const looseKey = (level: Level) => {
    if (typeof level === "number") return level;
    const number = parseAmount(level, ".");
    if (Math.abs(number) < 1e15) return number;
    return letterCase === "keep" ? level : fold(level);
  };
  const exact = new Map(levels.map((level, index) => [String(level), index]));
  const loose = new Map<Level, number>();
  for (const [index, key] of levels.map(looseKey).entries()) loose.set(key, loose.has(key) ? UNSEEN : index);
  return (value) => exact.get(String(value)) ?? loose.get(looseKey(value)) ?? UNSEEN;
}

/** As `levelFinder`, for a feature. If it pools its rare levels, an unseen one is among the rare. */
export function featureLevelFinder({ levels = [], pooled }: Feature, letterCase?: LetterCase) {
  const find = levelFinder(levels, letterCase);
  return (value: Level) => {
    const index = find(value);
    return pooled && index === UNSEEN ? levels.indexOf(POOLED) : index;
  };
}

export function isSpeltAsCode(value: number): boolean {
  return /^(-?(9+|99+\.9+|99+[78]|888+|777+)|-1|-32768|65535)$/.test(String(value));
}

/** Whether a number is spelt like a code for "missing", such as −999, and lies well outside the others' range. */
export function isMissingCode(value: number, [low, high]: readonly number[]): boolean {
  if ((value >= low && value <= high) || low === high || !isSpeltAsCode(value)) return false;
  if (value < 0 && low >= (value < -9 ? 0 : 10)) return true;
  // −1 and 9 are codes only among whole numbers.
  return (
    Math.max(low - value, value - high) > 2 * (high - low) && (Math.abs(value) > 9 || !(low % 1 || high % 1))
  );
}

/** `%` or the currency sign of a number as it is written. */
export function unitOf(text: string): string | undefined {
  return /[%\p{Sc}]/u.exec(text)?.[0];
}

/**
 * Whether a number may be in another unit than the model's. A number that a program or a workbook stores has no
 * `text`, and is then a share if it could be one: 0.25 for 25%.
 */
export function isInOtherUnit({ unit, range }: Feature, value: number, text?: string): boolean {
  const written = text && unitOf(text);
  if (!range || value === 0 || written === unit) return false;
  if (written) return unit !== undefined || (written === "%" && range[1] > 1);
  return unit === "%" && (text !== undefined || Math.abs(value) > Math.max(1, -2 * range[0], 2 * range[1]));
}

/** A number that reads in two ways, such as `1.297`, by the mark that the model's table had. NaN if that is no guide. */
export function readAsFitted({ decimal, range = [0, 0] }: Feature, text: string): number {
  const value = decimal ? parseAmount(text, decimal) : Number.NaN;
  return Math.abs(value) < 1000 || Math.max(-range[0], range[1]) >= 100 ? value : Number.NaN;
}
