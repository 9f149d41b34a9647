import { isJpeg } from "../../io/codecs/jpeg-segments.js";
import { checkGrid, cutShort, unsupported } from "../../io/faults.js";
import { type Fields, fieldsOf, hasMagic, numbersAt } from "../../io/fields.js";
import { type Format, jpegPhoto } from "../format.js";
import { ZERO_CELSIUS_IN_KELVIN } from "../settings.js";
import { toCelsius } from "../units.js";

const SCALE = { scale: 1102 / 65_535, offset: -101 };
const PIXELS_AT = 24;
const LONGEST_XML = 1_000_000;

/** A preview JPEG, a `<ToFo>` element with two sizes, XML that lists items, and the items back to back. */
export const testo: Format = {
  name: "testo-bmt",
  description: "a Testo BMT image",
  extensions: [".bmt"],
  recognises: isJpeg,
  async open(file) {
    const { bytes, end } = await file.jpeg();
    if (!end || !hasMagic(bytes, "<ToFo", end)) return undefined;
    const items = readItems(bytes.subarray(end));
    const image = items.get("Ir");
    if (image?.u32(0) !== 2 || image.u32(12) !== 2) {
      throw unsupported(
        "this Testo file has a layout that is not known here",
        "Export it from IRSoft as .xlsx.",
      );
    }
    const [height, width] = [image.u32(4), image.u32(8)];
    checkGrid(width, height);
    const numbers = numbersAt(image, Uint16Array, PIXELS_AT, width * height);
    const [name, seconds] = [items.get("DeviceName"), items.get("DateTime")?.u32(0)];
    const reflected = items.get("ReflectedTemperature")?.f32(0);
    return {
      width,
      height,
      basis: "measured",
      camera: name?.text(4, name.u32(0)),
      // The camera's own clock, whose zone the file does not name.
      time: seconds ? new Date(1000 * seconds).toISOString().slice(0, 19) : undefined,
      photo: jpegPhoto(items.get("Vis")?.bytes.subarray(4)),
      settings: {
        emissivity: items.get("EmissivityValue")?.f32(0),
        reflectedTemperature: reflected && reflected - ZERO_CELSIUS_IN_KELVIN,
      },
      read: () => ({ values: toCelsius(numbers, SCALE) }),
    };
  },
};

function readItems(bytes: Uint8Array): Map<string, Fields> {
  const text = (length: number) => new TextDecoder().decode(bytes.subarray(0, Math.min(length, LONGEST_XML)));
  const opening = text(512);
  const [xmlSize, dataSize] = ["xml", "data"].map((tag) =>
    Number(opening.match(`<${tag} size="(\\d+)"`)?.[1]),
  );
  // Counted from the front, so that a cut or a tail cannot shift the items.
  const dataAt = (/^.*?<\/ToFo>\r?\n?/s.exec(opening)?.[0].length ?? Number.NaN) + xmlSize;
  if (!(dataAt + dataSize <= bytes.length)) throw cutShort();
  const data = fieldsOf(bytes.subarray(dataAt));
  const items = new Map<string, Fields>();
  let at = 0;
  for (const [, name, size] of text(dataAt).matchAll(/<item name="([^"<]*)"[^<>]{0,200}? size="(\d+)"/g)) {
    if (!items.has(name)) items.set(name, fieldsOf(data.part(at, Number(size)), !opening.includes('"big"')));
    at += Number(size);
  }
  return items;
}
