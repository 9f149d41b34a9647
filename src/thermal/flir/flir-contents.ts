import { damaged } from "../../io/faults.js";
import { checkedPosition } from "../exif.js";
import type { Contents } from "../format.js";
import type { Position } from "../recording.js";
import { type BlockRecord, RECORD, recordsOf } from "./block.js";
import { readCalibration } from "./calibration.js";
import { flirPhoto, gridOf, readCounts } from "./images.js";
import { countsToCelsius } from "./radiometry.js";

const UNCALIBRATED = "The camera stored no calibration, so the values are its raw counts and not degrees.";
const DOUBTFUL_MODEL = /^(FLIR )?Vue(?!.*\bR\b)/i;
const DOUBTFUL =
  "Only the R models of the Vue are calibrated, and this file does not name one. " +
  "Its temperatures can be off by tens of degrees.";

/** The frames of FLIR blocks. The first describes the recording; each brings its own calibration. */
export function flirContents(first: Uint8Array, later?: (index: number) => Promise<Uint8Array>): Contents {
  const opening = readBlock(first);
  const { width, height } = gridOf(opening.counts);
  const { camera, time, settings, planck } = opening.calibration;
  const calibrated = planck.R1 > 0 && planck.R2 > 0 && planck.B > 0;
  return {
    width,
    height,
    camera,
    time,
    gps: opening.gps,
    photo: flirPhoto(recordsOf(first)(RECORD.photo)?.bytes),
    ...(calibrated
      ? {
          basis: "measured",
          adjustable: true,
          settings,
          warnings: DOUBTFUL_MODEL.test(camera ?? "") ? [DOUBTFUL] : [],
        }
      : { warnings: [UNCALIBRATED] }),
    async read(index, overrides) {
      const { counts: record, calibration } = index > 0 && later ? readBlock(await later(index)) : opening;
      const grid = gridOf(record);
      if (grid.width !== width || grid.height !== height)
        throw damaged("this frame has another size than the first");
      const counts = await readCounts(record);
      const data = calibrated
        ? countsToCelsius(counts, calibration, overrides)
        : { values: new Float32Array(counts) };
      return { ...data, time: calibration.time };
    },
  };
}

function readBlock(block: Uint8Array) {
  const find = recordsOf(block);
  const [counts, calibration, gps] = [find(RECORD.counts), find(RECORD.calibration), find(RECORD.gps)];
  if (!counts || !calibration)
    throw damaged(`its ${counts ? "calibration is" : "thermal pixels are"} missing`);
  return { counts, calibration: readCalibration(calibration), gps: gps && readPosition(gps) };
}

function readPosition(record: BlockRecord): Position | undefined {
  if (record.bytes.length < 0x24 || record.u32(0) === 0) return undefined;
  // Some writers sign the number, and some leave that to the letter.
  const signed = (at: number, letterAt: number, negative: string) =>
    record.text(letterAt, 1) === negative ? -Math.abs(record.f64(at)) : record.f64(at);
  // A FLIR ONE writes −1 for an altitude that it does not know.
  const altitude = record.f32(0x20) === -1 ? undefined : record.f32(0x20);
  return checkedPosition(signed(0x10, 0x08, "S"), signed(0x18, 0x0a, "W"), altitude);
}
