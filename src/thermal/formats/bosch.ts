import { APP, isJpeg, joinedPayloads } from "../../io/codecs/jpeg-segments.js";
import { fieldsOf, numbersAt } from "../../io/fields.js";
import { jpegProvenance } from "../exif.js";
import { type Format, relativeCounts } from "../format.js";
import { toCelsius } from "../units.js";

const [WIDTH, HEIGHT] = [160, 120];
const [PIXELS_AT, EXTREMES_AT] = [0x20, 0x9620];
const HUNDREDTHS = { scale: 0.01, offset: -100 };
/** In °C. The camera shows tenths. */
const TOLERANCE = 0.1;

/** The GTC 400 C keeps its pixels in APP15. The rule is known only by report, so each file has to confirm it. */
export const bosch: Format = {
  name: "bosch-jpeg",
  description: "a Bosch GTC radiometric JPEG",
  extensions: [".jpg", ".jpeg"],
  recognises: isJpeg,
  async open(file) {
    const layout = await file.jpeg();
    const block = fieldsOf(joinedPayloads(layout, APP + 15));
    const model = block.bytes.length >= EXTREMES_AT + 8 ? block.text(8, PIXELS_AT - 8) : "";
    // Other models have larger grids, which are not described.
    if (!/GTC.?400/i.test(model)) return undefined;
    const counts = numbersAt(block, Uint16Array, PIXELS_AT, WIDTH * HEIGHT);
    const celsius = toCelsius(counts, HUNDREDTHS);
    const extremes = [celsius.reduce((a, b) => Math.min(a, b)), celsius.reduce((a, b) => Math.max(a, b))];
    const facts = { ...(await jpegProvenance(layout)), camera: model, width: WIDTH, height: HEIGHT };
    if (extremes.every((value, i) => Math.abs(value - block.f32(EXTREMES_AT + 4 * i)) <= TOLERANCE))
      return { ...facts, basis: "measured", read: () => ({ values: celsius.slice() }) };
    const doubt = "The pixels do not give the minimum and maximum that the camera stored";
    return { ...facts, ...relativeCounts(counts, doubt, "Export the temperatures from Bosch's software.") };
  },
};
