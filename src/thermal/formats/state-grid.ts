import { isJpeg } from "../../io/codecs/jpeg-segments.js";
import { checkGrid, unsupported } from "../../io/faults.js";
import { fieldsOf, hasMagic, numbersAt } from "../../io/fields.js";
import { checkedPosition, isoTime } from "../exif.js";
import type { Format } from "../format.js";
import { pickSettings } from "../settings.js";
import { TO_CELSIUS, toCelsius } from "../units.js";

const ENDING = "\x37\x66\x07\x1a\x12\x3a\x4c\x9f\xa9\x5d\x21\xd2\xda\x7d\x26\xbc";
const VERSION = 0x0100;
const PIXELS_AT = 20;

/** The format of China's power inspections: a JPEG, a block of float °C and notes, the block's offset, and an ending. */
export const stateGrid: Format = {
  name: "state-grid-jpeg",
  description: "a State Grid radiometric JPEG",
  extensions: [".jpg", ".jpeg"],
  recognises: isJpeg,
  async open(file) {
    const bytes = await file.whole();
    const endingAt = bytes.length - ENDING.length;
    if (!hasMagic(bytes, ENDING, endingAt)) return undefined;
    const block = fieldsOf(bytes.subarray(fieldsOf(bytes).u32(endingAt - 4), endingAt - 4));
    if (block.u16(0) !== VERSION) {
      throw unsupported(
        "this State Grid file is of a version that is not known here",
        "Export its temperatures from the camera's software as CSV.",
      );
    }
    const [width, height] = [block.u16(2), block.u16(4)];
    checkGrid(width, height);
    const celsius = numbersAt(block, Float32Array, PIXELS_AT, width * height);
    const notes = fieldsOf(block.bytes.subarray(PIXELS_AT + celsius.byteLength));
    return {
      width,
      height,
      basis: "measured",
      camera: `${notes.text(18, 32)} ${notes.text(50, 32)}`.trim() || undefined,
      time: isoTime(block.text(6, 14)),
      gps: checkedPosition(notes.f64(122), notes.f64(114), notes.i32(130) || undefined),
      // Except for the first two, zero means "not stored".
      settings: pickSettings({
        emissivity: notes.f32(0),
        airTemperature: notes.f32(4),
        distance: notes.u32(9) || undefined,
        humidity: notes.u8(13) || undefined,
        reflectedTemperature: notes.f32(14) || undefined,
      }),
      read: () => ({ values: toCelsius(celsius, TO_CELSIUS.celsius) }),
    };
  },
};
