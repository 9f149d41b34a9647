import type { StatedUnit } from "../number-grid.js";
import { readUnitNote } from "../unit-note.js";
import { kelvinTimes, TO_CELSIUS } from "../units.js";

const UNITS: readonly (readonly [RegExp, StatedUnit])[] = [
  [/fahrenheit|℉|(?:[°º\ufffd]|\bdeg\w*)[ _]?F\b|[[(=:] ?F\b(?![:\\/])/i, TO_CELSIUS.fahrenheit],
  [/cels[iu]|centigrade|℃|(?:[°º\ufffd]|\bdeg\w*)[ _]?C\b|[[(=:] ?C\b(?![:\\/])/i, TO_CELSIUS.celsius],
  [/\bmK\b|[Mm]illikelvin/, kelvinTimes(0.001)],
  [/[Kk]elvin|KELVIN|(?:[[(=:°]|\bin) ?K\b(?![:\\/])/, TO_CELSIUS.kelvin],
];
const NOT_TEMPERATURE = /\bunits?\W+(?:counts|radiance|signal|raw)/i;
const NAMES_THE_UNIT = /unit|einheit|\btemp\w* +(?:in|en)\b/i;
const PATH = /[\\/].*\.\w{2,4}\b/;
/** Such as "Reflected temperature: 68 °F", which tells of the settings and not of the matrix. */
const READING = /\d\s?(?:[°º℃℉\ufffd]|K\b|deg)|refl|atmos|ambient|background|\bair\b/i;

function unitIn(text: string): StatedUnit | undefined {
  return UNITS.find(([pattern]) => pattern.test(text))?.[1];
}

/** The unit that a cell carries, or else the one that the text around the matrix gives it. */
export function statedUnit(titles: readonly string[], cell: string): StatedUnit | undefined {
  const ofCell = cell.endsWith("K") ? TO_CELSIUS.kelvin : unitIn(cell);
  const note = readUnitNote(titles.join("\n"));
  if (ofCell || note) return ofCell ?? note;
  if (titles.some((line) => NOT_TEMPERATURE.test(line))) return undefined;
  const lines = titles.filter((line) => !PATH.test(line));
  const explicit = lines
    .filter((line) => NAMES_THE_UNIT.test(line))
    .map((line) => line.replace(/units?\s+/i, "unit:"));
  return [...explicit, ...lines.filter((line) => !READING.test(line))].map(unitIn).find(Boolean);
}

/** Whether the titles speak against taking bare decimals as °C, without saying what they are. */
export function doubtsCelsius(titles: readonly string[]): boolean {
  return titles.some(
    (line) => NOT_TEMPERATURE.test(line) || (!PATH.test(line) && unitIn(line) === TO_CELSIUS.fahrenheit),
  );
}

/** InfraTec's software gives the size by name, and Optris's as a first line of two numbers. */
export function statedSize(
  titles: readonly string[],
  width: number,
): { width: number; height: number } | undefined {
  const text = titles.join("\n");
  const [across, down] = ["Width", "Height"].map((side) =>
    Number(text.match(`Image${side} ?= ?(\\d+)`)?.[1]),
  );
  if (across > 0 && down > 0) return { width: across, height: down };
  const [, first, second] = /^(\d+) (\d+)$/.exec(titles[0] ?? "") ?? [];
  return Number(first) === width ? { width, height: Number(second) } : undefined;
}
