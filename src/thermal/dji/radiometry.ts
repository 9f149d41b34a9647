import { type Fields, fieldsOf, numbersAt } from "../../io/fields.js";
import { checkStoredSettings, type Settings, unusableSettings, ZERO_CELSIUS_IN_KELVIN } from "../settings.js";
import { type AirTable, transmissionAt } from "./air-table.js";

type Curve = (count: number) => number;

/** For each variant of the correction for humidity: k, the most vapour pressure in Pa, and the most metres. */
const HUMIDITY_VARIANTS: Readonly<Record<number, readonly number[]>> = {
  1: [1, 3000, Infinity],
  2: [0.6, 4000, 10],
  3: [0.3, 4000, 10],
};
const CURVE_LENGTH = 16_384;

/** Those of the five stored settings that this table's formula uses. Undefined if it names an unknown formula. */
export function readSettings(
  stored: Fields,
  { usesReflected, humidityVariant }: AirTable,
): Settings | undefined {
  if (humidityVariant !== undefined && !HUMIDITY_VARIANTS[humidityVariant]) return undefined;
  const [airTemperature, distance, emissivity, humidity, reflectedTemperature] = [0, 4, 8, 12, 16].map(
    stored.f32,
  );
  return {
    ...{ emissivity, distance, airTemperature },
    ...(usesReflected && { reflectedTemperature }),
    ...(humidityVariant && { humidity: 100 * humidity }),
  };
}

/**
 * The `iirp` and Mavic 2 kinds store the apparent kelvin A. Radiation goes with T⁴, so with the air at Ta and the
 * surroundings at Tr:
 *
 *     solve(τ) = ((A⁴ − (1 − ε) τ Tr⁴ − (1 − τ) Ta⁴) / (ε τ))^¼
 *     T1 = solve(τ(A))
 *     T  = solve(τ(T1) · m(T1))
 */
export function airTableCurve(table: AirTable, settings: Settings): Curve {
  checkStoredSettings(settings);
  const {
    emissivity = 1,
    distance = 0,
    airTemperature = 0,
    reflectedTemperature = airTemperature,
  } = settings;
  const transmission = transmissionAt(table, distance);
  if (!transmission) throw unusableSettings(`the camera's table of the air is invalid at ${distance} m`);
  const correction = humidityCorrection(table.humidityVariant, settings);
  const [air, reflected] = [airTemperature, reflectedTemperature].map(
    (c) => (c + ZERO_CELSIUS_IN_KELVIN) ** 4,
  );
  const solve = (seen: number, share: number) =>
    Math.sqrt(
      Math.sqrt((seen - (1 - emissivity) * share * reflected - (1 - share) * air) / (emissivity * share)),
    );
  return (count) => {
    const apparent = (count >> 2) / 16;
    const seen = apparent * apparent * apparent * apparent;
    const first = solve(seen, transmission(apparent));
    return solve(seen, transmission(first) * correction(first)) - ZERO_CELSIUS_IN_KELVIN;
  };
}

/**
 * With the vapour pressure p and the distance D, each held within its variant's limits:
 *
 *     m = (p / 1425)^(k · g · log₂ D)
 *     g = 0.01 ((410.15 / T)⁴ − 1) − 0.04      from 273.15 K to 410.15 K
 *         −0.003 ((T / 410.15)⁴ − 1) − 0.04    from there to 1273.15 K, and 0 elsewhere
 */
function humidityCorrection(variant: number | undefined, settings: Settings): (kelvin: number) => number {
  if (!variant) return () => 1;
  const [k, mostPressure, mostDistance] = HUMIDITY_VARIANTS[variant];
  const { humidity = 0, airTemperature: t = 0, distance = 0 } = settings;
  const pressure = Math.floor(611.2 * (humidity / 100) * Math.exp((17.67 * t) / (243.5 + t)));
  const exponent =
    k * Math.log2(held(distance, 1, mostDistance)) * Math.log(held(pressure, 800, mostPressure) / 1425);
  return (kelvin) => {
    if (kelvin < 273.15 || kelvin >= 1273.15) return 1;
    const ratio = ((kelvin * kelvin) / (410.15 * 410.15)) ** 2;
    return Math.exp(exponent * (ratio < 1 ? 0.01 * (1 / ratio - 1) - 0.04 : -0.003 * (ratio - 1) - 0.04));
  };
}

/**
 * The H20T stores counts, and a curve of tenths of °C. With the shutter at Ts, which the curve reaches at i0:
 *
 *     q(T) = b (T − B)² + c (T − B)
 *     code = (count − Z) G / 79 + 4 i0 + F − a (Ts − B) − c0 − q(T1) + q(T0)
 *     °C   = curve[⌊(round(code) + 2) / 4⌋] / 10 · gain / 100 + offset / 10
 *
 * Undefined if the curve or the constants are invalid.
 */
export function h20tCurve(constants: Uint8Array, stored: Uint8Array): Curve | undefined {
  if (stored.length < 2 * CURVE_LENGTH) return undefined;
  const curve = numbersAt(fieldsOf(stored), Int16Array, 0, CURVE_LENGTH);
  const { f32, i16, u16 } = fieldsOf(constants);
  const [a, b, c, G, c0, F, T1, Ts, T0] = [0x24, 0x28, 0x2c, 0x34, 0x38, 0x3c, 0x88, 0xa4, 0xa8].map(f32);
  const [Z, gain, offset] = [u16(0x146), u16(0x54), i16(0x56)];
  const B = i16(0x58) < -2735 ? f32(0x64) : i16(0x58) / 10;
  const q = (T: number) => b * (T - B) ** 2 + c * (T - B);
  const i0 = curve.findIndex((tenths) => tenths >= Math.round(10 * Ts));
  const shift = 4 * i0 + F - a * (Ts - B) - c0 - q(T1) + q(T0);
  if (!(i0 > 0 && G > 0 && gain > 0 && Number.isFinite(G + shift))) return undefined;
  return (count) => {
    const index = Math.floor((Math.round(((count - Z) * G) / 79 + shift) + 2) / 4);
    return ((curve[held(index, 0, CURVE_LENGTH - 1)] / 10) * gain) / 100 + offset / 10;
  };
}

function held(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
