export function percent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}

/** Relative values have no scale: they may be grey levels, sensor counts or fractions of one. */
export function formatValue(value: number | null | undefined, unit: string, decimals = 1): string {
  if (value === null || value === undefined || !Number.isFinite(value)) return "–";
  const isFraction = unit !== "celsius" && value !== 0 && Math.abs(value) < 1;
  return isFraction ? value.toPrecision(3) : value.toFixed(decimals);
}

export function unitLabel(unit: string): string {
  return unit === "celsius" ? "°C" : "relative";
}
