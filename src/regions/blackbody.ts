import { InputError } from "../core/input-error.js";
import { quote } from "../core/wording.js";
import type { Roi } from "../labels/shapes.js";
import type { Frame } from "../thermal/frame.js";
import { measureRegions } from "./measure.js";
import { findClass } from "./options.js";
import type { Region } from "./region.js";

/** A surface of known temperature that is in view. */
export interface Blackbody {
  /** The name of the region drawn on it. */
  readonly roi: string;
  /** In °C. */
  readonly temperature: number;
}

/** Adds to every pixel what the blackbody's mean lacks of its true temperature. That `offset` is the camera's drift. */
export function correctByBlackbody(
  frame: Frame,
  rois: readonly Roi[],
  blackbody: Blackbody,
): { frame: Frame; offset: number } {
  const [seen] = measureRegions(frame, undefined, { rois: [blackbodyRoi(rois, blackbody)] });
  const offset = blackbodyOffset(seen, blackbody);
  return { frame: offsetFrame(frame, offset), offset };
}

/** All that is drawn under the blackbody's name, as one region. */
export function blackbodyRoi(rois: readonly Roi[], { roi: name }: Blackbody): Roi {
  const parts = rois.filter((roi) => roi.name === name);
  if (parts.length === 0) findClass([], name, [...new Set(rois.map((roi) => roi.name))]);
  return { kind: "union", parts, name };
}

/** From the measurement of `blackbodyRoi` on the frame as it was read. */
export function blackbodyOffset({ unit, mean, clipped }: Region, { roi, temperature }: Blackbody): number {
  const refuse = (problem: string, remedy: string) => new InputError("bad-blackbody", { problem, remedy });
  if (!Number.isFinite(temperature))
    throw refuse(`${temperature} is no temperature`, "Give the blackbody's in °C.");
  if (unit !== "celsius") {
    throw refuse(
      "a blackbody corrects degrees, and this frame's values are only relative",
      "State their `unit`, or leave out `blackbody`.",
    );
  }
  if (mean !== undefined && !clipped) return temperature - mean;
  throw refuse(
    `the blackbody ${quote(roi)} ${clipped ? "is beyond the camera's range" : "has no pixel with a temperature"}`,
    "Draw its region well inside the blackbody's face.",
  );
}

/** A copy of a frame that is warmer by `offset`. */
export function offsetFrame(frame: Frame, offset: number): Frame {
  const values = new Float32Array(frame.values.length);
  for (let i = 0; i < values.length; i++) values[i] = frame.values[i] + offset;
  const limits = frame.limits?.map((limit) => Math.fround(limit + offset));
  return { ...frame, values, ...(limits && { limits: [limits[0], limits[1]] }) };
}
