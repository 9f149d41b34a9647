import type { Format } from "../format.js";
import { bosch } from "./bosch.js";
import { dji } from "./dji.js";
import { flirJpeg } from "./flir-jpeg.js";
import { flirVideo } from "./flir-video.js";
import { fluke } from "./fluke.js";
import { bmp, jpeg, matrix, png, tiff } from "./general.js";
import { hti } from "./hti.js";
import { infiray, infirayJpeg } from "./infiray.js";
import { infratec } from "./infratec.js";
import { npy, npz } from "./numpy.js";
import { stateGrid } from "./state-grid.js";
import { testo } from "./testo.js";
import { uniT } from "./uni-t.js";

/** Tried in order, so a camera's format comes before the plain picture that it looks like. */
export const FORMATS: readonly Format[] = [
  ...[flirJpeg, stateGrid, infirayJpeg, bosch, dji, testo, hti, jpeg],
  ...[uniT, bmp],
  ...[flirVideo, infiray, infratec, png, tiff, npy, fluke, npz],
  matrix,
];

/** How much of a file's start the formats are shown. */
export const HEAD_BYTES = 512;

/** The usual extensions of the files that can be read, in lower case and with their dot. */
export const THERMAL_EXTENSIONS: readonly string[] = [
  ...new Set(FORMATS.flatMap(({ extensions }) => extensions)),
];

/** Whether a file starts with the signature of a format. Text has none, so a matrix is not recognised. */
export function hasKnownSignature(head: Uint8Array): boolean {
  return FORMATS.some((format) => format !== matrix && format.recognises(head));
}
