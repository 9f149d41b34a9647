import { APP, hasScan, isJpeg, joinedPayloads, payloadsOf } from "../../io/codecs/jpeg-segments.js";
import { checkGrid, cutShort, damaged } from "../../io/faults.js";
import { fieldsOf, hasMagic, numbersAt } from "../../io/fields.js";
import { jpegProvenance } from "../exif.js";
import { type Format, relativeCounts } from "../format.js";
import { ZERO_CELSIUS_IN_KELVIN } from "../settings.js";
import { kelvinTimes, toCelsius } from "../units.js";

/** Each is followed by the header's length, 128. */
const [SIXTEENTHS, ...TENTHS] = ["\xca\xac\x80\0", "\xba\xab\x80\0", "\x04\xa0\x80\0"];
const HEADER_BYTES = 128;

/** A header, an 8-bit preview, 16-bit kelvin, and usually a JPEG. Vevor and Autel cameras write it too. */
export const infiray: Format = {
  name: "infiray-irg",
  description: "an InfiRay IRG image",
  extensions: [".irg"],
  recognises: (head) => [SIXTEENTHS, ...TENTHS].some((magic) => hasMagic(head, magic)),
  async open(file) {
    const fields = fieldsOf(await file.whole());
    const [pixels, height, width] = [fields.u32(4), fields.u16(8), fields.u16(10)];
    checkGrid(width, height);
    if (pixels !== width * height) throw damaged("the sizes in its header disagree");
    const numbers = numbersAt(fields, Uint16Array, HEADER_BYTES + pixels, pixels);
    const isAutel = fields.u8(12) === 1;
    const conversion = kelvinTimes(hasMagic(fields.bytes, SIXTEENTHS) && !isAutel ? 1 / 16 : 1 / 10);
    const [emissivity, reflected, air, distance] = [30, 34, 38, 42].map((at) => fields.u32(at) / 10_000);
    return {
      width,
      height,
      basis: "measured",
      settings: {
        emissivity,
        distance,
        reflectedTemperature: reflected - ZERO_CELSIUS_IN_KELVIN,
        airTemperature: air - ZERO_CELSIUS_IN_KELVIN,
      },
      read: () => ({ values: toCelsius(numbers, conversion) }),
    };
  },
};

const GAIN_AT = 0x64;
const QUARTER_CLOCKWISE = 6;

/** The P2 Pro's JPEG: sizes in APP2, a display plane and 16-bit kelvin in APP3, and settings in APP5. */
export const infirayJpeg: Format = {
  name: "infiray-jpeg",
  description: "an InfiRay radiometric JPEG",
  extensions: [".jpg", ".jpeg"],
  recognises: isJpeg,
  async open(file) {
    const layout = await file.jpeg();
    const signed = payloadsOf(layout, APP + 2).find((payload) => hasMagic(payload, "IJPEG\0", 4));
    if (!signed) return undefined;
    if (!hasScan(layout)) throw cutShort();
    const header = fieldsOf(signed);
    const [planes, flags, stored] = [3, 4, 5].map((number) => fieldsOf(joinedPayloads(layout, APP + number)));
    // The stored height can be wrong.
    const [width, height] = [header.u16(0x3a), header.u32(0x30) / 2 / header.u16(0x3a)];
    checkGrid(width, height);
    const counts = numbersAt(planes, Uint16Array, header.u32(0x20), width * height);
    const facts = { ...(await jpegProvenance(layout)), width, height, orientation: QUARTER_CLOCKWISE };
    if (flags.bytes[GAIN_AT] !== 1) {
      const doubt =
        "The rule for degrees is known only for the camera's normal range, which this file is not in";
      return {
        ...facts,
        ...relativeCounts(counts, doubt, "Export the temperatures from InfiRay's software."),
      };
    }
    const [airTemperature, distance, emissivity, humidity, reflectedTemperature] =
      stored.bytes.length >= 20 ? [0, 4, 8, 12, 16].map(stored.f32) : [];
    return {
      ...facts,
      basis: "measured",
      settings: { airTemperature, distance, emissivity, humidity: 100 * humidity, reflectedTemperature },
      read: () => ({ values: toCelsius(counts, kelvinTimes(1 / 64)) }),
    };
  },
};
