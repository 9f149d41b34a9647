import { kelvinTimes, readUnitNote, type StatedUnit, TO_CELSIUS } from "../units.js";

const DEGREE = String.raw`(?:[°º\ufffd]|\bdeg\w*)[ _]?`;
const UNIT_WORD = String.raw`(?:\b|temp\w*)(?:unit(?:s|é|à)?|einheit|unidad)(?![a-z])`;
const SUBJECT = String.raw`\b(?:temp(?:[eé]ratur\w*)?|T|data|values|scale)(?![a-z])`;

/** A symbol that may mean something else, as in "Sex: F" or "Operator: Kelvin", counts only where a unit would stand. */
function unitPattern(unmistakable: string, symbol: string): RegExp {
  const places = [
    String.raw`(?:${UNIT_WORD}|${SUBJECT})[\s.=:_]*(?:(?:are )?[ie]n )?[[(]?(?:${symbol})\b(?![:\\/])`,
    String.raw`(?:${SUBJECT}|therm|frame).*[[(] ?(?:${symbol}) ?[\])]`,
    String.raw`^\W*(?:${symbol})\W*$`,
    String.raw`${DEGREE}(?:${symbol})\b`,
  ];
  return new RegExp([unmistakable, ...places].join("|"), "i");
}

const UNITS: readonly (readonly [RegExp, StatedUnit])[] = [
  [unitPattern("fahrenheit|℉", "F"), TO_CELSIUS.fahrenheit],
  [unitPattern("cels[iu]|centigrade|℃", "C"), TO_CELSIUS.celsius],
  [unitPattern("millikelvin", "mK"), kelvinTimes(0.001)],
  [unitPattern(String.raw`\b[ie]n kelvins?\b`, "K|kelvins?"), TO_CELSIUS.kelvin],
];
const NOT_TEMPERATURE = /\bunits?\W+(?:counts|radiance|signal|raw)/i;
const NAMES_THE_UNIT = new RegExp(String.raw`${UNIT_WORD}|\btemp\w* +[ie]n\b`, "i");
const PATH = /[\\/].*\.\w{2,4}\b/;
/** Such as "68 °F" or "Sensitivity (mK)": they tell of the scene or the camera, and not of the matrix. */
const READINGS = /\d\s?(?:[℃℉]|m?K\b|(?:[°º\ufffd]|deg\w*)\s?[a-z]*)/gi;
const OTHER_QUANTITY = /refl|atmos|ambient|background|\bair\b|sensitiv|resolution|accuracy|netd/i;

function unitIn(text: string): StatedUnit | undefined {
  return UNITS.find(([pattern]) => pattern.test(text))?.[1];
}

/** The unit that a cell carries, or else the one that the text around the matrix gives it. */
export function statedUnit(titles: readonly string[], cell: string): StatedUnit | undefined {
  const ofCell = cell.endsWith("K") ? TO_CELSIUS.kelvin : unitIn(cell);
  const note = readUnitNote(titles.join("\n"));
  if (ofCell || note) return ofCell ?? note;
  if (titles.some((line) => NOT_TEMPERATURE.test(line))) return undefined;
  const lines = titles.filter((line) => !PATH.test(line)).map((line) => line.replace(READINGS, "#"));
  const explicit = lines.filter((line) => NAMES_THE_UNIT.test(line));
  return [...explicit, ...lines.filter((line) => !OTHER_QUANTITY.test(line))].map(unitIn).find(Boolean);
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

/** As an ESRI ASCII grid gives it. */
export function statedNoData(titles: readonly string[]): number {
  return Number(/^nodata_value +(\S+)/im.exec(titles.join("\n"))?.[1]);
}
