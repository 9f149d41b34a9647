import { damaged } from "../../io/faults.js";
import type { Fields } from "../../io/fields.js";
import { type Settings, ZERO_CELSIUS_IN_KELVIN } from "../settings.js";

/** What a FLIR camera stores with every frame. The letters are those of the formulas in radiometry.ts. */
export interface Calibration {
  readonly planck: Readonly<Record<"R1" | "R2" | "B" | "F" | "O", number>>;
  readonly atmosphere: Readonly<Record<"alpha1" | "alpha2" | "beta1" | "beta2" | "X", number>>;
  /** The coldest and hottest that the camera reports, in °C. */
  readonly limits: readonly [number, number];
  readonly settings: Required<Settings>;
  readonly camera?: string;
  readonly time?: string;
}

export function readCalibration(record: Fields): Calibration {
  const { f32 } = record;
  const celsius = (at: number) => f32(at) - ZERO_CELSIUS_IN_KELVIN;
  const planck = { R1: f32(0x58), B: f32(0x5c), F: f32(0x60), O: record.i32(0x308), R2: f32(0x30c) };
  if (!Object.values(planck).every(Number.isFinite)) throw damaged("its calibration is damaged");
  const [lowest, highest] = [celsius(0x9c), celsius(0x98)];
  const humidity = f32(0x3c);
  const model = record.text(0xd4, 32);
  return {
    planck,
    atmosphere: { alpha1: f32(0x70), alpha2: f32(0x74), beta1: f32(0x78), beta2: f32(0x7c), X: f32(0x80) },
    limits: lowest < highest ? [lowest, highest] : [-Infinity, Infinity],
    settings: {
      emissivity: f32(0x20),
      distance: f32(0x24),
      reflectedTemperature: celsius(0x28),
      airTemperature: celsius(0x2c),
      // A fraction, but some cameras write per cent.
      humidity: humidity > 2 ? humidity : 100 * humidity,
      windowTransmission: f32(0x34),
      windowTemperature: celsius(0x30),
    },
    camera: /\w/.test(model) ? model : undefined,
    time: captureTime(record),
  };
}

/** Unix seconds, milliseconds, and the minutes that the camera's time zone lies west of UTC. */
function captureTime(record: Fields): string | undefined {
  if (record.bytes.length < 0x38e || record.u32(0x384) === 0) return undefined;
  const instant = 1000 * record.u32(0x384) + (record.u32(0x388) & 0xffff);
  const west = Math.abs(record.i16(0x38c)) <= 14 * 60 ? record.i16(0x38c) : 0;
  const offset = [Math.floor(Math.abs(west) / 60), Math.abs(west) % 60]
    .map((part) => String(part).padStart(2, "0"))
    .join(":");
  return new Date(instant - 60_000 * west).toISOString().replace("Z", (west > 0 ? "-" : "+") + offset);
}
