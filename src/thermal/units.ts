import { ZERO_CELSIUS_IN_KELVIN } from "./settings.js";

/** °C = number × scale + offset. */
export interface Conversion {
  readonly scale: number;
  readonly offset: number;
}

export const TO_CELSIUS = {
  celsius: { scale: 1, offset: 0 },
  fahrenheit: { scale: 5 / 9, offset: -160 / 9 },
  kelvin: { scale: 1, offset: -ZERO_CELSIUS_IN_KELVIN },
} as const satisfies Record<string, Conversion>;

export function kelvinTimes(scale: number): Conversion {
  return { scale, offset: -ZERO_CELSIUS_IN_KELVIN };
}

/** The conversion of `number × scale + offset`, which is in `unit`. */
export function scaledConversion(scale: number, offset: number, unit: keyof typeof TO_CELSIUS): Conversion {
  const last = TO_CELSIUS[unit];
  return { scale: scale * last.scale, offset: offset * last.scale + last.offset };
}

/** A new array in °C. What is infinite or not above absolute zero, such as a marker of −9999, becomes NaN. */
export function toCelsius(numbers: ArrayLike<number>, { scale, offset }: Conversion): Float32Array {
  const values = new Float32Array(numbers);
  for (let i = 0; i < values.length; i++) {
    const celsius = values[i] * scale + offset;
    values[i] = celsius > -273.149 && celsius < 1e30 ? celsius : Number.NaN;
  }
  return values;
}

/** A new array of relative values, in which infinities become NaN. */
export function toLevels(numbers: ArrayLike<number>): Float32Array {
  const values = new Float32Array(numbers);
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) values[i] = Number.NaN;
  return values;
}
