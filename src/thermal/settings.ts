import { InputError } from "../core/input-error.js";

/** The scene's part in what a camera sees. Temperatures are in °C. */
export interface Settings {
  /** Above 0, up to 1. */
  readonly emissivity?: number;
  /** Metres from the lens to the object. */
  readonly distance?: number;
  readonly reflectedTemperature?: number;
  readonly airTemperature?: number;
  /** Relative humidity in per cent. */
  readonly humidity?: number;
  /** Of an infrared window or an external lens: above 0, up to 1. */
  readonly windowTransmission?: number;
  readonly windowTemperature?: number;
}

export interface SettingRule {
  readonly label: string;
  readonly suffix: string;
  /** What the formulas accept. */
  readonly possible: { readonly min?: number; readonly above?: number; readonly max?: number };
  /** A value outside this is more likely a slip, such as kelvin typed for °C, than a fact. */
  readonly plausible: readonly [number, number];
}

export const ZERO_CELSIUS_IN_KELVIN = 273.15;

const fraction = { suffix: "", possible: { above: 0, max: 1 } };
const temperature = { suffix: " °C", possible: { above: -ZERO_CELSIUS_IN_KELVIN } };

export const SETTING_RULES: Readonly<Record<keyof Settings, SettingRule>> = {
  emissivity: { label: "emissivity", ...fraction, plausible: [0.05, 1] },
  distance: { label: "distance", suffix: " m", possible: { min: 0 }, plausible: [0, 3000] },
  reflectedTemperature: { label: "reflected temperature", ...temperature, plausible: [-100, 200] },
  airTemperature: { label: "air temperature", ...temperature, plausible: [-70, 80] },
  humidity: { label: "humidity", suffix: " %", possible: { min: 0, max: 100 }, plausible: [0, 100] },
  windowTransmission: { label: "window transmission", ...fraction, plausible: [0.1, 1] },
  windowTemperature: { label: "window temperature", ...temperature, plausible: [-70, 200] },
};

export const SETTING_NAMES = Object.keys(SETTING_RULES) as readonly (keyof Settings)[];

export function isPossible(name: keyof Settings, value: number): boolean {
  const { min = -Infinity, above = -Infinity, max = Infinity } = SETTING_RULES[name].possible;
  return Number.isFinite(value) && value >= min && value > above && value <= max;
}

/** The settings that have a value, without any other property. */
export function pickSettings(source: Settings): Settings {
  return Object.fromEntries(
    SETTING_NAMES.filter((name) => source[name] !== undefined).map((name) => [name, source[name]]),
  );
}

/** Rounds away the noise that float32 leaves in a number that somebody typed. */
export function roundSettings(settings: Settings): Settings {
  const rounded = Object.entries(settings).map(([name, value]) => [name, Math.round(value * 1e3) / 1e3]);
  return Object.fromEntries(rounded.filter(([, value]) => Number.isFinite(value)));
}

/** Warnings about the settings in effect. */
export function implausibleSettings(stored: Settings, overrides: Settings): string[] {
  return SETTING_NAMES.flatMap((name) => {
    const { label, suffix, plausible } = SETTING_RULES[name];
    const [source, value] = name in overrides ? ["given", overrides[name]] : ["stored", stored[name]];
    if (value === undefined) return [];
    if (name === "humidity" && source === "given" && value > 0 && value < 1)
      return `The given humidity is taken as ${value} %. If it is a fraction, give it in per cent.`;
    if (value >= plausible[0] && value <= plausible[1]) return [];
    return `The ${source} ${label}, ${value}${suffix}, is implausible, and the temperatures depend on it.`;
  });
}

/** Before a formula uses them. What the user gives has been checked already. */
export function checkStoredSettings(settings: Settings): void {
  for (const name of SETTING_NAMES) {
    const value = settings[name];
    if (value !== undefined && !isPossible(name, value))
      throw unusableSettings(`the stored ${SETTING_RULES[name].label}, ${value}, is impossible`);
  }
}

export function unusableSettings(problem: string): InputError {
  return new InputError("bad-settings", { problem, remedy: "Override the setting with its true value." });
}
