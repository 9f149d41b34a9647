import { APP, checkComplete, isJpeg, payloadsOf } from "../../io/codecs/jpeg-segments.js";
import { damaged } from "../../io/faults.js";
import { joinBytes } from "../../io/fields.js";
import { exifOrientation, jpegExif, jpegProvenance, peekExif } from "../exif.js";
import { RECORD, recordsOf } from "../flir/block.js";
import { flirContents } from "../flir/flir-contents.js";
import type { Format } from "../format.js";

const PIECE_NUMBER_AT = 6;
const LAST_PIECE_NUMBER_AT = 7;
const DATA_AT = 8;
const GPS_DIRECTORY = 34_853;

/** One FLIR block, cut into APP1 segments. Other makers' cameras with a FLIR core write it too. */
export const flirJpeg: Format = {
  name: "flir-jpeg",
  description: "a FLIR radiometric JPEG",
  extensions: [".jpg", ".jpeg"],
  recognises: isJpeg,
  async open(file) {
    const layout = await file.jpeg();
    const pieces = payloadsOf(layout, APP + 1, "FLIR\0").sort(
      (a, b) => a[PIECE_NUMBER_AT] - b[PIECE_NUMBER_AT],
    );
    if (pieces.length === 0) return undefined;
    checkComplete(layout);
    if (pieces.length <= pieces[0][LAST_PIECE_NUMBER_AT])
      throw damaged("a piece of its thermal data is missing");
    const block = joinBytes(pieces.map((piece) => piece.subarray(DATA_AT)));
    // The photo that a camera saves beside a thermal image has a block without counts.
    if (!recordsOf(block)(RECORD.counts)) return undefined;
    const contents = flirContents(block);
    const tiff = jpegExif(layout);
    const isWorthReading = !contents.camera || !contents.time || peekExif(tiff, GPS_DIRECTORY) !== undefined;
    const exif = isWorthReading ? await jpegProvenance(layout) : { orientation: exifOrientation(tiff) };
    return {
      ...exif,
      ...contents,
      camera: contents.camera ?? exif.camera,
      time: contents.time ?? exif.time,
      gps: contents.gps ?? exif.gps,
    };
  },
};
