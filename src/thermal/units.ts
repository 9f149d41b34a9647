import type { Basis } from "./recording.js";
import { ZERO_CELSIUS_IN_KELVIN } from "./settings.js";

/** value = number × scale + offset. */
export interface Conversion {
  readonly scale: number;
  readonly offset: number;
}

/** What a file says of its numbers: how they become °C, or that they are no temperatures. */
export type StatedUnit = (Conversion & { readonly basis?: Basis }) | "relative";

export interface NumberNotes {
  /** How the file turns its numbers into values, whether or not it says what those are. */
  readonly calibration?: Conversion;
  /** What it says of those values. */
  readonly stated?: StatedUnit;
}

export const TO_CELSIUS = {
  celsius: { scale: 1, offset: 0 },
  fahrenheit: { scale: 5 / 9, offset: -160 / 9 },
  kelvin: { scale: 1, offset: -ZERO_CELSIUS_IN_KELVIN },
} as const satisfies Record<string, Conversion>;

export function kelvinTimes(scale: number): Conversion {
  return { scale, offset: -ZERO_CELSIUS_IN_KELVIN };
}

/** `number × scale + offset`, and then `last`. */
export function scaledConversion(scale: number, offset: number, last: Conversion): Conversion {
  return { scale: scale * last.scale, offset: offset * last.scale + last.offset };
}

/** In place. Of degrees, what is infinite or not above absolute zero becomes NaN. */
export function convert(values: Float32Array, { scale, offset }: Conversion, isCelsius = true): Float32Array {
  const floor = isCelsius ? -273.149 : -Infinity;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] * scale + offset;
    values[i] = value > floor && value < 1e30 ? value : Number.NaN;
  }
  return values;
}

/** A new array in °C. */
export function toCelsius(numbers: ArrayLike<number>, conversion: Conversion): Float32Array {
  return convert(new Float32Array(numbers), conversion);
}

/** The line by which a written file says what its numbers are, so that reading it back makes no more of them. */
export function unitNote(basis: Basis | undefined): string {
  if (!basis) return "unit: relative levels (not degrees)";
  return basis === "estimated" ? "unit: celsius (estimated)" : "unit: celsius";
}

export function readUnitNote(text: string): StatedUnit | undefined {
  if (/\bunit: relative levels/.test(text)) return "relative";
  const [found, doubt] = /\bunit: celsius\b(?:\W+(estimated|assumed))?/.exec(text) ?? [];
  if (doubt === "estimated") return { ...TO_CELSIUS.celsius, basis: "estimated" };
  // Release 0.1.0 wrote "assumed" where nobody had named the unit.
  return found && !doubt ? TO_CELSIUS.celsius : undefined;
}
