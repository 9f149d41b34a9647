export function percent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}

/** Relative values have no scale: they may be grey levels, sensor counts or fractions of one. */
export function formatValue(value: number | null | undefined, unit: string, decimals = 1): string {
  if (value === null || value === undefined || !Number.isFinite(value)) return "–";
  if (unit === "celsius") return value.toFixed(decimals);
  return Math.abs(value) >= 1000 ? value.toFixed(0) : String(Number(value.toPrecision(4)));
}

export function unitLabel(unit: string): string {
  return unit === "celsius" ? "°C" : "relative";
}
