import { isJpeg, jpegLayout } from "../../io/codecs/jpeg-segments.js";
import { fieldsOf, numbersAt } from "../../io/fields.js";
import { isoTime } from "../exif.js";
import { type Format, jpegPhoto } from "../format.js";
import { toCelsius } from "../units.js";

const TENTHS = { scale: 0.1, offset: 0 };

/** The screen's JPEG, a photo's JPEG, width and height, tenths of °C, an 8-bit copy, and notes. */
export const hti: Format = {
  name: "hti-jpeg",
  description: "an HTI radiometric JPEG",
  extensions: [".jpg", ".jpeg"],
  recognises: isJpeg,
  async open(file) {
    const { bytes, end: photoAt } = await file.jpeg();
    const dataAt = photoAt && isJpeg(bytes, photoAt) ? jpegLayout(bytes, photoAt).end : undefined;
    if (!dataAt || dataAt + 4 > bytes.length) return undefined;
    const data = fieldsOf(bytes.subarray(dataAt));
    const [width, height] = [data.u16(0), data.u16(2)];
    // The format has no signature, and phones too put more after two JPEGs: the sizes have to make sense.
    const notesAt = 8 + 3 * width * height;
    const [short, long] = [Math.min(width, height), Math.max(width, height)];
    if (short < 8 || long > 2 * short || long > 1024 || data.bytes.length > notesAt + 4096) return undefined;
    const tenths = numbersAt(data, Int16Array, 4, width * height);
    const hasNotes = data.bytes.length >= notesAt + 64;
    return {
      width,
      height,
      basis: "measured",
      photo: jpegPhoto(bytes.subarray(photoAt, dataAt)),
      ...(hasNotes && {
        camera: data.text(notesAt + 4, 20) || undefined,
        time: isoTime(data.text(notesAt + 44, 20)),
      }),
      read: () => ({ values: toCelsius(tenths, TENTHS) }),
    };
  },
};
