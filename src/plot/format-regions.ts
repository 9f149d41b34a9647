import type { Region } from "../regions/index.js";

export const UNIT_NAMES: Readonly<Record<Region["unit"], string>> = {
  celsius: "°C",
  fahrenheit: "°F",
  relative: "relative",
};

export function formatValue(value: number, unit: Region["unit"]): string {
  return unit === "relative" ? String(Number(value.toPrecision(5))) : value.toFixed(1);
}

/** `34.2 °C`, or `7012 relative`. */
export function formatTemperature(value: number, unit: Region["unit"]): string {
  return `${formatValue(value, unit)} ${UNIT_NAMES[unit]}`;
}

/** `+4.2`, with its sign. */
export function formatDifference(value: number, unit: Region["unit"]): string {
  return formatValue(value, unit).replace(/^(?=\d)/, "+");
}

export function frameTitle({ file, frame }: { file: string; frame?: number }): string {
  return frame === undefined ? file : `${file}, frame ${frame}`;
}

export function regionTitle(region: Pick<Region, "class" | "part">): string {
  return region.part === undefined ? region.class : `${region.class} ${region.part}`;
}
