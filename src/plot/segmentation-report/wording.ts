import type { Region } from "../../regions/measure.js";

export const UNIT_NAMES: Readonly<Record<Region["unit"], string>> = {
  celsius: "°C",
  fahrenheit: "°F",
  relative: "relative",
};

export function formatLevel(value: number, unit: Region["unit"]): string {
  return unit === "relative" ? String(Number(value.toPrecision(5))) : value.toFixed(1);
}

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function frameTitle({ file, frame }: { file: string; frame?: number }): string {
  return frame === undefined ? file : `${file}, frame ${frame}`;
}

export function regionTitle(region: Region): string {
  return region.part === undefined ? region.class : `${region.class} ${region.part}`;
}

/** A link that stays a relative path whatever the names hold, such as `#`, `%` or a colon. */
export function relativeUrl(path: string): string {
  const names = path.replace(/\p{Surrogate}/gu, "\uFFFD").split("/");
  return names.filter(Boolean).map(encodeURIComponent).join("/");
}
