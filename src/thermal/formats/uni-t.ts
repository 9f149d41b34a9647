import { checkGrid } from "../../io/faults.js";
import { fieldsOf } from "../../io/fields.js";
import type { Format } from "../format.js";
import { bmp } from "./general.js";

const PALETTE_BYTES = 512;
const NOTES_BYTES = 26;
/** Some models add a time stamp. */
const MOST_EXTRA_BYTES = 16;

/** A BMP of the screen, then the same view as one level a pixel, without the text that is drawn over it. */
export const uniT: Format = {
  name: "uni-t-bmp",
  description: "a UNI-T thermal BMP",
  extensions: [".bmp"],
  recognises: bmp.recognises,
  async open(file) {
    const fields = fieldsOf(await file.whole());
    const [levelsAt, width, height] = [fields.u32(2), fields.i32(18), Math.abs(fields.i32(22))];
    const notesAt = levelsAt + width * height + PALETTE_BYTES;
    const extra = file.size - notesAt - NOTES_BYTES;
    if (levelsAt < 2 * width * height || extra < 0 || extra > MOST_EXTRA_BYTES) return undefined;
    checkGrid(width, height);
    const degrees = (at: number) =>
      `${fields.i16(notesAt + at) / 10} °${fields.u8(notesAt) === 1 ? "F" : "C"}`;
    return {
      width,
      height,
      camera: "UNI-T",
      warnings: [
        `The file holds display levels, not degrees. The camera read ${degrees(3)} to ${degrees(1)}, ` +
          "but the levels between are not evenly spaced.",
      ],
      read: () => ({ values: new Float32Array(fields.part(levelsAt, width * height)) }),
    };
  },
};
