import { APP, checkComplete, isJpeg, payloadsOf } from "../../io/codecs/jpeg-segments.js";
import { unsupported } from "../../io/faults.js";
import { fieldsOf, joinBytes, numbersAt } from "../../io/fields.js";
import { jpegProvenance } from "../exif.js";
import type { Format } from "../format.js";

/** The picture may be larger than the sensor, so the grid is told by the length of the data. */
const GRIDS = [
  { width: 640, height: 512 },
  { width: 1280, height: 1024 },
];
/** More than the tables and depth maps that DJI's other files keep in these segments. */
const LEAST_SENSOR_BYTES = 150_000;

const EXPORT = "export it as a float TIFF with DJI's Thermal SDK or Thermal Analysis Tool, and read that.";

/** The values rise with temperature, but the usual rule for degrees (value / 64 K) is off by up to 20 °C. */
export const dji: Format = {
  name: "dji-rjpeg",
  description: "a DJI radiometric JPEG",
  extensions: [".jpg", ".jpeg"],
  recognises: isJpeg,
  async open(file) {
    const layout = await file.jpeg();
    // The Zenmuse XT S keeps its pixels in APP4, all others in APP3.
    const pixels = [APP + 3, APP + 4]
      .map((marker) => joinBytes(payloadsOf(layout, marker)))
      .find(({ length }) => length >= LEAST_SENSOR_BYTES);
    if (!pixels) return undefined;
    const grid = GRIDS.find(({ width, height }) => 2 * width * height === pixels.length);
    const provenance = await jpegProvenance(layout);
    if (!grid && !provenance.camera?.startsWith("DJI")) return undefined;
    checkComplete(layout);
    if (!grid)
      throw unsupported("this DJI file has a sensor grid of an unknown size", `To use it, ${EXPORT}`);
    return {
      ...grid,
      ...provenance,
      warnings: [
        `DJI's values order the pixels from cold to warm, but are not degrees. For degrees, ${EXPORT}`,
      ],
      read: () => ({
        values: new Float32Array(numbersAt(fieldsOf(pixels), Uint16Array, 0, pixels.length / 2)),
      }),
    };
  },
};
