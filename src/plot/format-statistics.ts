import type { Interval } from "../logistic/index.js";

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
export function formatOddsRatio(ratio: number | null, digits = 4): string {
  const telling =
    ratio === null || ratio === 1 ? 0 : digits - 2 - Math.floor(Math.log10(Math.abs(ratio - 1)));
  return formatNumber(ratio, Math.min(Math.max(telling, digits), 10));
}

/** Numbers with their decimal points in line, and enough decimals for four digits of the smallest. */
export function formatAligned(values: readonly (number | null)[]): string[] {
  const isOrdinary = (value: number | null): value is number =>
    !!value && Math.abs(value) >= 1e-4 && Math.abs(value) < 1e7;
  const smallest = Math.min(1, ...values.filter(isOrdinary).map(Math.abs));
  const decimals = Math.min(6, Math.max(4, 3 - Math.floor(Math.log10(smallest))));
  return values.map((value) => (isOrdinary(value) ? value.toFixed(decimals) : formatNumber(value)));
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
