import type { Frame } from "../frame.js";

const THOUSANDTHS = Array.from({ length: 1000 }, (_, value) => `.${String(value).padStart(3, "0")}`);

/** A frame as comma-separated rows. Degrees get three decimals, as in FLIR's exports; a missing pixel is `NaN`. */
export function formatMatrix({ width, height, values, unit }: Frame): string {
  const format = unit === "celsius" ? formatDegrees : formatLevel;
  let text = "";
  for (let y = 0; y < height; y++) {
    const cells: string[] = [];
    for (let x = 0; x < width; x++) cells.push(format(values[y * width + x]));
    text += `${cells.join(",")}\n`;
  }
  return text;
}

/** `toFixed(3)`, which is several times as slow. */
function formatDegrees(value: number): string {
  const thousandths = Math.round(1000 * Math.abs(value));
  if (!(thousandths < 2 ** 31)) return String(value);
  return (
    (value < 0 && thousandths > 0 ? "-" : "") +
    Math.floor(thousandths / 1000) +
    THOUSANDTHS[thousandths % 1000]
  );
}

function formatLevel(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(7)));
}
