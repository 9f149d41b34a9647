import { InputError } from "../../core/input-error.js";
import type { FrameData } from "../format.js";
import {
  isPossible,
  SETTING_NAMES,
  SETTING_RULES,
  type Settings,
  ZERO_CELSIUS_IN_KELVIN,
} from "../settings.js";
import type { Calibration } from "./calibration.js";

/** Below absolute zero, so no temperature. */
const UNFILLED = -1000;
const PAGE = 64;
// Scratch with an entry for every possible count.
const isBeyond = new Uint8Array(2 ** 16);
const table = new Float32Array(2 ** 16);

/**
 * The share of radiation that crosses d metres of air at t °C and relative humidity h:
 *
 *     v = h · exp(1.5587 + 0.06939 t − 0.00027816 t² + 0.00000068455 t³)
 *     τ = X · exp(−√d · (α1 + β1 √v)) + (1 − X) · exp(−√d · (α2 + β2 √v))
 *
 * It is one path over the whole distance. Two paths of d/2, as some tools have, miss FLIR's exports by 0.3 °C.
 */
function airTransmission({ atmosphere }: Calibration, settings: Required<Settings>): number {
  const { alpha1, alpha2, beta1, beta2, X } = atmosphere;
  const { distance, airTemperature: t, humidity } = settings;
  const vapour =
    (humidity / 100) * Math.exp(1.5587 + 0.06939 * t - 0.00027816 * t ** 2 + 0.00000068455 * t ** 3);
  const through = (alpha: number, beta: number) =>
    Math.exp(-Math.sqrt(distance) * (alpha + beta * Math.sqrt(vapour)));
  return X * through(alpha1, beta1) + (1 - X) * through(alpha2, beta2);
}

/**
 * The function from a count S to °C, or to NaN where there is no solution. It takes away what the window (w),
 * the air (τ) and reflection (1 − ε) add, then inverts the camera's Planck curve:
 *
 *     signal(T) = R1 / (R2 · (exp(B/T) − F)) − O
 *     S1 = (S  − (1 − w) · signal(Tw)) / w
 *     S2 = (S1 − (1 − τ) · signal(Ta)) / τ
 *     S3 = (S2 − (1 − ε) · signal(Tr)) / ε
 *     T  = B / ln(R1 / (R2 · (S3 + O)) + F)
 */
function temperatureCurve(calibration: Calibration, settings: Required<Settings>): (count: number) => number {
  const { R1, R2, B, F, O } = calibration.planck;
  const { emissivity, windowTransmission } = settings;
  const air = airTransmission(calibration, settings);
  if (!(air > 0))
    throw unusable(`the camera's model lets nothing through ${settings.distance} m of this air`);
  const signal = (celsius: number) => R1 / (R2 * (Math.exp(B / (celsius + ZERO_CELSIUS_IN_KELVIN)) - F)) - O;
  const fromWindow = (1 - windowTransmission) * signal(settings.windowTemperature);
  const fromAir = (1 - air) * signal(settings.airTemperature);
  const reflected = (1 - emissivity) * signal(settings.reflectedTemperature);
  return (count) => {
    const own = (((count - fromWindow) / windowTransmission - fromAir) / air - reflected) / emissivity + O;
    const kelvin = B / Math.log(R1 / (R2 * own) + F);
    return own > 0 && kelvin > 0 && kelvin < Infinity ? kelvin - ZERO_CELSIUS_IN_KELVIN : Number.NaN;
  };
}

/** Temperatures beyond the camera's limits are held at them, as FLIR's software does, and counted. */
export function countsToCelsius(
  counts: Uint16Array,
  calibration: Calibration,
  overrides: Settings,
): FrameData {
  const settings = { ...calibration.settings, ...overrides };
  checkSettings(settings);
  const temperatureOf = temperatureCurve(calibration, settings);
  const [coldest, hottest] = calibration.limits;
  const values = new Float32Array(counts.length);
  let anyBeyond = false;
  // A frame spans far fewer counts than it has pixels, so they go through a table that is filled as needed.
  table.fill(UNFILLED);
  for (let done = 0; done < counts.length; done = lookUp(counts, table, values, done)) {
    const first = counts[done] - (counts[done] % PAGE);
    for (let count = first; count < first + PAGE; count++) {
      const celsius = temperatureOf(count);
      table[count] = Math.min(Math.max(celsius, coldest), hottest);
      isBeyond[count] = celsius < coldest || celsius > hottest ? 1 : 0;
      anyBeyond ||= isBeyond[count] === 1;
    }
  }
  return { values, clipped: anyBeyond ? countMarked(counts, isBeyond) : 0 };
}

/** Converts pixels from `start` on, and returns the first whose count is not in the table yet. */
function lookUp(
  counts: Uint16Array,
  temperatures: Float32Array,
  values: Float32Array,
  start: number,
): number {
  const { length } = counts;
  for (let i = start; i < length; i++) {
    const celsius = temperatures[counts[i]];
    if (celsius === UNFILLED) return i;
    values[i] = celsius;
  }
  return length;
}

function countMarked(counts: Uint16Array, marks: Uint8Array): number {
  let marked = 0;
  for (let i = 0; i < counts.length; i++) marked += marks[counts[i]];
  return marked;
}

function checkSettings(settings: Required<Settings>): void {
  // The window's temperature plays no part without a window, and some cameras then leave it at 0 K.
  const used = SETTING_NAMES.filter(
    (name) => name !== "windowTemperature" || settings.windowTransmission < 1,
  );
  const name = used.find((candidate) => !isPossible(candidate, settings[candidate]));
  if (name) throw unusable(`the stored ${SETTING_RULES[name].label}, ${settings[name]}, is impossible`);
}

function unusable(problem: string): InputError {
  return new InputError("bad-settings", { problem, remedy: "Override the setting with its true value." });
}
