import type { Interval } from "../logistic/inference/result.js";

const WITHHELD = "–";

/** A number to `digits` significant digits, with an exponent only when it is very large or small. */
export function formatNumber(value: number | null, digits = 4): string {
  if (value === null) return WITHHELD;
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e7) return value.toExponential(digits - 1);
  return size >= 10 ** digits - 0.5 ? value.toFixed(0) : value.toPrecision(digits);
}

/** A p-value to three digits. Below rounding error it says only that it is tiny. */
export function formatP(p: number | null): string {
  return p !== null && p < 1e-16 ? "<1e-16" : formatNumber(p, 3);
}

/** Near 1 it takes more digits, or the effect of one dollar or one gram would read 1.000. */
export function formatOddsRatio(ratio: number | null): string {
  const digits = ratio === null || ratio === 1 ? 0 : 2 - Math.floor(Math.log10(Math.abs(ratio - 1)));
  return formatNumber(ratio, Math.min(Math.max(digits, 4), 10));
}

export function formatInterval(
  interval: Interval | null,
  format: (end: number) => string = formatNumber,
): string {
  return interval ? interval.map((end) => format(end)).join(" to ") : WITHHELD;
}

export function formatFixed(value: number | null, decimals: number): string {
  return value === null ? WITHHELD : value.toFixed(decimals);
}

/** `p = 0.03`, or `p <1e-16`. */
export function stateP(p: number): string {
  return `p ${formatP(p).replace(/^(?=\d)/, "= ")}`;
}

/** A confidence level as `95%`. */
export function formatLevel(level: number): string {
  return `${Number((100 * level).toPrecision(10))}%`;
}
