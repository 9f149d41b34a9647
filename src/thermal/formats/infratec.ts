import { checkFrameCount, checkGrid, cutShort, damaged, unsupported } from "../../io/faults.js";
import { type Fields, fieldsOf, hasMagic, numbersAt } from "../../io/fields.js";
import type { Format, ThermalFile } from "../format.js";
import { ZERO_CELSIUS_IN_KELVIN } from "../settings.js";
import { TO_CELSIUS, toCelsius } from "../units.js";

const ENTRY_BYTES = 32;
const IMAGE = 1;
const TABLE_AT = 60;
const PIXELS_AT = 1728;
/** The file counts days from 30 December 1899. */
const UNIX_EPOCH_DAY = 25_569;

/** A directory of blocks. An image has a table of 256 kelvin values, and pixels that point into it. */
export const infratec: Format = {
  name: "infratec-irb",
  description: "an InfraTec IRB image",
  extensions: [".irb"],
  recognises: (head) => hasMagic(head, "\xffIRB\0"),
  async open(file) {
    const starts = await imageOffsets(file);
    const first = fieldsOf(await file.read(starts[0], PIXELS_AT));
    const [width, height] = [first.u16(4), first.u16(6)];
    checkImage(first, width, height);
    if (starts[0] + PIXELS_AT + 2 * width * height > file.size) throw cutShort();
    return {
      width,
      height,
      frames: starts.length,
      basis: "measured",
      camera: first.text(1226, 12) || undefined,
      time: captureTime(first),
      settings: {
        emissivity: first.f32(24),
        distance: first.f32(28),
        reflectedTemperature: first.f32(32) - ZERO_CELSIUS_IN_KELVIN,
      },
      async read(index) {
        const image = fieldsOf(await file.read(starts[index], PIXELS_AT + 2 * width * height));
        checkImage(image, width, height);
        return {
          values: toCelsius(readKelvin(image, width * height), TO_CELSIUS.kelvin),
          time: captureTime(image),
        };
      },
    };
  },
};

async function imageOffsets(file: ThermalFile): Promise<number[]> {
  const header = fieldsOf(await file.read(0, 64));
  const entries = header.u32(29);
  checkFrameCount(entries);
  const directory = fieldsOf(await file.read(header.u32(25), ENTRY_BYTES * entries));
  const starts: number[] = [];
  for (let at = 0; at < ENTRY_BYTES * entries; at += ENTRY_BYTES) {
    if (directory.u32(at) === IMAGE) starts.push(directory.u32(at + 12));
  }
  if (starts.length === 0) throw damaged("it holds no image");
  return starts;
}

function checkImage(image: Fields, width: number, height: number): void {
  if (image.u16(0) !== 2 || image.u16(2) !== 0) {
    throw unsupported("the pixels of this InfraTec file are packed", "Export them from IRBIS as ASCII.");
  }
  checkGrid(width, height);
  if (image.u16(4) !== width || image.u16(6) !== height)
    throw damaged("this frame has another size than the first");
}

/** A pixel's high byte picks an entry of the table, and its low byte moves towards the next. */
function readKelvin(image: Fields, count: number): Float32Array {
  const table = numbersAt(image, Float32Array, TABLE_AT, 256);
  const pixels = numbersAt(image, Uint16Array, PIXELS_AT, count);
  const kelvin = new Float32Array(count);
  for (let i = 0; i < count; i++) {
    const entry = pixels[i] >> 8;
    kelvin[i] = table[entry] + ((table[Math.min(entry + 1, 255)] - table[entry]) * (pixels[i] & 255)) / 256;
  }
  return kelvin;
}

function captureTime(image: Fields): string | undefined {
  const days = image.f64(1624) - UNIX_EPOCH_DAY;
  return days > 0 && days < 100_000
    ? new Date(Math.round(days * 86_400_000)).toISOString().slice(0, 23)
    : undefined;
}
