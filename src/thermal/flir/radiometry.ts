import type { FrameData } from "../format.js";
import { mapCounts } from "../map-counts.js";
import { checkStoredSettings, type Settings, unusableSettings, ZERO_CELSIUS_IN_KELVIN } from "../settings.js";
import type { Calibration } from "./calibration.js";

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
 * From a count S, take away what the window (w), the air (τ) and reflection (1 − ε) add, then invert the
 * camera's Planck curve:
 *
 *     signal(T) = R1 / (R2 · (exp(B/T) − F)) − O
 *     S1 = (S  − (1 − w) · signal(Tw)) / w
 *     S2 = (S1 − (1 − τ) · signal(Ta)) / τ
 *     S3 = (S2 − (1 − ε) · signal(Tr)) / ε
 *     T  = B / ln(R1 / (R2 · (S3 + O)) + F)
 *
 * S3 is linear in S, so this comes to T = B / ln(R / (S − zero) + F), with the `R` and `zero` given here.
 */
function sceneCurve(calibration: Calibration, settings: Required<Settings>): { R: number; zero: number } {
  const { R1, R2, B, F, O } = calibration.planck;
  const { emissivity, windowTransmission } = settings;
  const air = airTransmission(calibration, settings);
  if (!(air > 0))
    throw unusableSettings(`the camera's model lets nothing through ${settings.distance} m of this air`);
  const signal = (celsius: number) => R1 / (R2 * (Math.exp(B / (celsius + ZERO_CELSIUS_IN_KELVIN)) - F)) - O;
  // Without a window, some cameras leave its temperature at 0 K or unset.
  const fromWindow =
    windowTransmission < 1 ? (1 - windowTransmission) * signal(settings.windowTemperature) : 0;
  const fromAir = (1 - air) * signal(settings.airTemperature);
  const reflected = (1 - emissivity) * signal(settings.reflectedTemperature);
  const gain = windowTransmission * air * emissivity;
  return {
    R: (gain * R1) / R2,
    zero: fromWindow + windowTransmission * (fromAir + air * reflected) - gain * O,
  };
}

/** Temperatures beyond the camera's limits are held at them, as FLIR's software does, and counted. */
export function countsToCelsius(
  counts: Uint16Array,
  calibration: Calibration,
  overrides: Settings,
): FrameData {
  const settings = { ...calibration.settings, ...overrides };
  checkStoredSettings(
    settings.windowTransmission < 1 ? settings : { ...settings, windowTemperature: undefined },
  );
  const { R, zero } = sceneCurve(calibration, settings);
  const { B, F } = calibration.planck;
  const [coldest, hottest] = calibration.limits;
  const held = new Set<number>();
  const values = mapCounts(counts, (count) => {
    const logarithm = Math.log(R / (count - zero) + F);
    if (!(count > zero && logarithm > 0)) return Number.NaN;
    const celsius = B / logarithm - ZERO_CELSIUS_IN_KELVIN;
    if (celsius < coldest || celsius > hottest) held.add(count);
    return Math.min(Math.max(celsius, coldest), hottest);
  });
  if (held.size === 0) return { values, clipped: 0 };
  return { values, clipped: countAmong(counts, held), limits: [Math.fround(coldest), Math.fround(hottest)] };
}

function countAmong(counts: Uint16Array, chosen: Iterable<number>): number {
  const marks = new Uint8Array(2 ** 16);
  for (const count of chosen) marks[count] = 1;
  let total = 0;
  for (let i = 0; i < counts.length; i++) total += marks[counts[i]];
  return total;
}
