import { classRgb, hexColor, type Rgb } from "../../../labels/class-colors.js";
import { UNIT_NAMES } from "../../../plot/format-regions.js";
import type { Region } from "../../../regions/index.js";

export function percent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}

/** Relative values have no scale: they may be grey levels, sensor counts or fractions of one. */
export function formatValue(value: number | undefined, unit: string, decimals = 1): string {
  if (value === undefined || !Number.isFinite(value)) return "–";
  const isFraction = unit === "relative" && value !== 0 && Math.abs(value) < 1;
  return isFraction ? value.toPrecision(3) : value.toFixed(decimals);
}

export const unitLabel = (unit: Region["unit"]) => UNIT_NAMES[unit];

/** In a mask class 0 is black, which would not show on this page. */
const CLASS_ZERO: Rgb = [203, 213, 225];

export function inkRgb(index: number): Rgb {
  return index === 0 ? CLASS_ZERO : classRgb(index);
}

export function classCss(index: number): string {
  return hexColor(inkRgb(index));
}
