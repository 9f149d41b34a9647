import { expect } from "vitest";
import numpy from "./fixtures/numpy.json";

export const frameOf = ({ width, height }, values, more = {}) => ({
  width,
  height,
  values: Float32Array.from(values),
  unit: "celsius",
  ...more,
});

export const recordedFrame = frameOf(
  { width: numpy.mask[0].length, height: numpy.mask.length },
  numpy.hundredths.map((value) => (value === null ? Number.NaN : value / 100)),
);

/** Both sides work in float64 on the same float32 pixels, so only the order of summation differs. */
export function nearly(value, digits = 10) {
  if (typeof value === "number") return expect.closeTo(value, digits);
  if (Array.isArray(value)) return value.map((entry) => nearly(entry, digits));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, nearly(entry, digits)]));
}
