import { InputError, type Location } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import { type DecimalMark, parseNumber } from "../../io/cells/numbers.js";
import { fold, isMissingNumber } from "../../io/cells/spelling.js";
import { checkReadOptions, type ReadOptions } from "../../thermal/read-options.js";

/** By the way it is written, a unit's conversion to the one that `ReadOptions` has. */
type Units = Readonly<Record<string, (value: number) => number>>;

const same = (value: number) => value;
const DEGREES: Units = { c: same, f: (value) => (value - 32) / 1.8, k: (value) => value - 273.15 };
const LENGTH: Units = {
  m: same,
  cm: (value) => value / 100,
  mm: (value) => value / 1000,
  ft: (value) => value * 0.3048,
};
const FRACTION: Units = { "%": (value) => value / 100 };

/** The columns that change how an image is read, with the headings that each goes by. */
const COLUMNS = [
  { option: "emissivity", heading: /^emissivity/, units: FRACTION },
  { option: "distance", heading: /^(object )?distance/, units: LENGTH },
  { option: "reflectedTemperature", heading: /^reflected ?(apparent )?temp(erature)?/, units: DEGREES },
  { option: "airTemperature", heading: /^(air|atmospheric) ?temp(erature)?/, units: DEGREES },
  { option: "humidity", heading: /^(relative )?humidity/, units: { "%": same } as Units },
  { option: "windowTransmission", heading: /^window ?transmission/, units: FRACTION },
  { option: "windowTemperature", heading: /^window ?temp(erature)?/, units: DEGREES },
  { option: "rangeMin", heading: /^range ?min/, units: DEGREES },
  { option: "rangeMax", heading: /^range ?max/, units: DEGREES },
  { option: "scale", heading: /^scale/, units: {} },
  { option: "offset", heading: /^offset/, units: {} },
  { option: "unit", heading: /^unit/ },
  { option: "palette", heading: /^picture ?palette/ },
  { option: "band", heading: /^band/ },
] as const;

const UNIT_SPELLINGS: Readonly<Record<string, RegExp>> = {
  c: /^(°|º|deg(rees?)?)? ?(c|celsius)$|^℃$/,
  f: /^(°|º|deg(rees?)?)? ?(f|fahrenheit)$|^℉$/,
  k: /^(k|kelvin)$/,
  m: /^(m|metres?|meters?)$/,
  cm: /^cm$/,
  mm: /^mm$/,
  ft: /^(ft|feet|foot)$/,
  "%": /^(% ?(rh)?|pct|per ?cent)$/,
};
const STORED_UNITS: Readonly<Record<string, string>> = { c: "celsius", f: "fahrenheit", k: "kelvin" };

export interface SettingColumn {
  readonly option: (typeof COLUMNS)[number]["option"];
  readonly units?: Units;
  /** As the heading writes it, such as the `°f` of `Air temperature (°F)`. */
  readonly unit: string;
}

/** The setting that a heading names, if it names one. `distance_to_barn` does not. */
export function settingColumn(heading: string): SettingColumn | undefined {
  const words = fold(heading).replace(/[_.\s-]+/g, " ");
  for (const column of COLUMNS) {
    if (!column.heading.test(words)) continue;
    const rest = words.replace(column.heading, "").trim();
    const bracketed = /^[([](.*)[)\]]$/.exec(rest)?.[1];
    const unit = (bracketed ?? rest.replace(/^(in |[/,] ?)/, "")).trim();
    if (unit === "" || bracketed !== undefined || symbolOf(unit)) return { ...column, unit };
  }
  return undefined;
}

export interface SettingCell {
  readonly column: SettingColumn;
  readonly text: string;
  readonly mark: DecimalMark;
  readonly at: Location;
}

/** One image's own reading options. An empty cell leaves its option as it is for all. */
export function readSettings(cells: readonly SettingCell[]): ReadOptions {
  const given = cells.filter(({ text }) => !isMissingNumber(text));
  const { rangeMin, rangeMax, ...others } = Object.fromEntries(
    given.map((cell) => [cell.column.option, settingOf(cell)]),
  );
  const ends = given.filter(({ column }) => column.option.startsWith("range"));
  if (ends.length === 1)
    throw badCell(ends[0], "a range needs both its ends", "Fill in range_min and range_max.");
  // Ends that name their unit have been turned into °C.
  const unit = ends.some((end) => splitUnit(end).unit) && { unit: "celsius" };
  const read = { ...others, ...(ends.length > 0 && { range: [rangeMin, rangeMax], ...unit }) } as ReadOptions;
  for (const cell of given) {
    const option = ends.includes(cell) ? "range" : (cell.column.option as keyof ReadOptions);
    try {
      checkReadOptions({ [option]: read[option] });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw badCell(
        cell,
        `the ${option === "range" ? "range" : "value"} cannot be ${read[option]}`,
        error.remedy,
      );
    }
  }
  return read;
}

function settingOf(cell: SettingCell): number | string {
  const { column, text, mark } = cell;
  if (column.option === "band") return /^\d+$/.test(text) ? Number(text) : text;
  if (!column.units) return STORED_UNITS[symbolOf(fold(text)) ?? ""] ?? fold(text);
  const { digits, unit } = splitUnit(cell);
  // People who type a log mix the two marks.
  const value = [parseNumber(digits, mark), parseNumber(digits, mark === "." ? "," : ".")].find(
    Number.isFinite,
  );
  if (value === undefined)
    throw badCell(cell, `${quote(text)} is not a number`, "Write one, or leave the cell empty.");
  const convert = unit === "" ? same : column.units[symbolOf(unit) ?? ""];
  // Rounding undoes the binary error of converting, so that 68 °F is 20 °C.
  if (convert) return Number(convert(value).toPrecision(12));
  const known = Object.keys(column.units).join(", ");
  throw badCell(
    cell,
    `the unit ${quote(unit)} is not known here`,
    known ? `Use one of: ${known}.` : "Leave it out.",
  );
}

/** A unit in the cell counts before that of its heading. */
function splitUnit({ text, column }: SettingCell): { digits: string; unit: string } {
  const [, digits = text, unit = ""] = /^(.*\d[)-]?)\s*(\D*)$/.exec(fold(text)) ?? [];
  return { digits, unit: (unit === "°" ? "" : unit) || column.unit };
}

function symbolOf(unit: string): string | undefined {
  return Object.keys(UNIT_SPELLINGS).find((symbol) => UNIT_SPELLINGS[symbol].test(unit));
}

function badCell({ at }: SettingCell, problem: string, remedy: string): InputError {
  return new InputError("bad-field-log", {
    at,
    problem,
    remedy: `${remedy} If the column is not meant as a setting, rename it.`,
  });
}
