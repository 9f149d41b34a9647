import { checkGrid, damaged } from "../../io/faults.js";
import { fieldsOf, hasMagic, numbersAt } from "../../io/fields.js";
import type { Format } from "../format.js";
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
