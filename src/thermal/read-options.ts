import { InputError } from "../core/input-error.js";
import { PALETTE_NAMES, type PaletteName } from "./palettes.js";
import { isPossible, SETTING_NAMES, SETTING_RULES, type Settings } from "./settings.js";

export const STORED_UNITS = ["celsius", "fahrenheit", "kelvin", "relative"] as const;
export type StoredUnit = (typeof STORED_UNITS)[number];

/** How to read a file. An option that cannot apply to the file is refused. */
export interface ReadOptions extends Settings {
  /** The unit of numbers whose file names none, after `scale` and `offset`; also that of `range`. */
  readonly unit?: StoredUnit;
  /** For numbers whose file names no unit: temperature = number × `scale` + `offset`. Default 1. */
  readonly scale?: number;
  /** Default 0. */
  readonly offset?: number;
  /** The two ends of a picture's colour bar. With it, colours give estimated degrees. */
  readonly range?: readonly [min: number, max: number];
  /** The palette of a picture. Default: the one that fits its colours best. */
  readonly palette?: PaletteName;
  /** The band of a TIFF, by its number from 1 or by its name. Default: the only one, or the one named as thermal. */
  readonly band?: number | string;
}

export function checkReadOptions(options: ReadOptions): void {
  for (const name of SETTING_NAMES) {
    const value = options[name];
    if (value === undefined || isPossible(name, value)) continue;
    const { min, above, max } = SETTING_RULES[name].possible;
    const lowest = min === undefined ? `above ${above}` : `at least ${min}`;
    refuse(name, value, `a number, ${lowest}${max === undefined ? "" : ` and at most ${max}`}`);
  }
  const { unit = "celsius", scale = 1, offset = 0, range = [0, 1], palette = "iron", band = 1 } = options;
  if (!STORED_UNITS.includes(unit)) refuse("unit", unit, `one of ${STORED_UNITS.join(", ")}`);
  if (!(Number.isFinite(scale) && scale > 0)) refuse("scale", scale, "a number above 0");
  if (!Number.isFinite(offset)) refuse("offset", offset, "a number");
  if (!(Number.isFinite(range[0]) && Number.isFinite(range[1]) && range[0] < range[1])) {
    refuse("range", range, "two numbers, the lower first");
  }
  if (!PALETTE_NAMES.includes(palette)) refuse("palette", palette, `one of ${PALETTE_NAMES.join(", ")}`);
  if (!(typeof band === "string" ? band : Number.isInteger(band) && band > 0))
    refuse("band", band, "a number from 1, or a name");
}

export function notApplicable(name: keyof ReadOptions, reason: string): InputError {
  return new InputError("settings-not-applicable", {
    problem: `${reason}, so \`${name}\` cannot be applied`,
    remedy: "Leave the option out for this file.",
  });
}

function refuse(name: string, value: unknown, wanted: string): never {
  throw new InputError("bad-option", {
    problem: `\`${name}\` cannot be ${value}`,
    remedy: `Give ${wanted}.`,
  });
}
