// Written here because geotiff's writer neither compresses nor takes an image in parts, and utif2's takes only 8 bits.
import { joinBytes } from "../../fields.js";
import { deflate } from "../compression.js";
import { type Georeference, shifted } from "./georeference.js";

/** By the numbers that TIFF gives them. A rational is two whole numbers. */
export const [BYTE, ASCII, SHORT, LONG, RATIONAL, UNDEFINED, DOUBLE] = [1, 2, 3, 4, 5, 7, 12];

/** A field whose value is undefined is left out. */
export type TiffField = readonly [tag: number, type: number, value: string | readonly number[] | undefined];

/** An image of one band. */
export interface TiffImage {
  readonly width: number;
  readonly height: number;
  readonly georeference?: Georeference;
  readonly noData?: number;
  /** Red, green, blue and alpha bytes for each index of an 8-bit image. TIFF keeps no alpha. */
  readonly palette?: Uint8Array;
  readonly description?: string;
  readonly fields?: readonly TiffField[];
  /** Further directories, such as EXIF's, by the tag that points to each. */
  readonly directories?: Readonly<Record<number, readonly TiffField[]>>;
}

const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float32: Float32Array };
type TiffSamples = Uint8Array | Uint16Array | Uint32Array | Float32Array;

const HEADER_BYTES = 8;
const [NONE, DEFLATE] = [1, 8];
/** A reader of a small window has to unpack whole strips. */
const STRIP_BYTES = 2 ** 18;

/** An uncompressed TIFF of little-endian samples. */
export function encodeTiff(image: TiffImage, samples: TiffSamples): Uint8Array {
  if (samples.length !== image.width * image.height)
    throw new RangeError("The samples do not fill the image.");
  return joinBytes(assemble(image, samples, [bytesOf(samples)], image.height, NONE));
}

/** A compressed TIFF, from whole rows that come top down in any number. Only the packed bytes are held. */
export async function* tiffPieces(
  image: TiffImage & { readonly type: keyof typeof ARRAYS },
  rows: AsyncIterable<TiffSamples> | Iterable<TiffSamples>,
): AsyncGenerator<Uint8Array> {
  const { width, height, type } = image;
  const stripRows = Math.min(height, Math.ceil(STRIP_BYTES / (width * ARRAYS[type].BYTES_PER_ELEMENT)));
  const strip = new ARRAYS[type](stripRows * width);
  const strips: Uint8Array[] = [];
  let total = 0;
  for await (const part of rows) {
    for (let at = 0; at < part.length; ) {
      const filled = total % strip.length;
      const count = Math.min(part.length - at, strip.length - filled);
      strip.set(part.subarray(at, at + count), filled);
      at += count;
      total += count;
      if (filled + count === strip.length || total === width * height)
        strips.push(deflate(bytesOf(strip.subarray(0, filled + count))));
    }
  }
  if (total !== width * height) throw new RangeError("The rows do not fill the image.");
  yield* assemble(image, strip, strips, stripRows, DEFLATE);
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** The header, the strips, any further directories, and the image's own. */
function assemble(
  image: TiffImage,
  kind: TiffSamples,
  strips: Uint8Array[],
  stripRows: number,
  compression: number,
) {
  const { palette, noData, georeference } = image;
  const pieces: Uint8Array[] = [];
  let end = HEADER_BYTES;
  const append = (piece: Uint8Array) => {
    const at = end;
    pieces.push(piece, new Uint8Array(piece.length % 2));
    end += piece.length + (piece.length % 2);
    if (end >= 2 ** 32) throw new RangeError("A TIFF holds at most 4 GiB.");
    return at;
  };
  const offsets = strips.map(append);
  const pointers = Object.entries(image.directories ?? {}).map(
    ([tag, fields]): TiffField => [Number(tag), LONG, [append(encodeDirectory(fields, end))]],
  );
  const colourMap =
    palette && Array.from({ length: 768 }, (_, at) => 257 * (palette[4 * (at % 256) + (at >> 8)] ?? 0));
  const fields: TiffField[] = [
    [256, LONG, [image.width]],
    [257, LONG, [image.height]],
    [258, SHORT, [8 * kind.BYTES_PER_ELEMENT]],
    [259, SHORT, [compression]],
    [262, SHORT, [palette ? 3 : 1]], // palette, or black is zero
    [270, ASCII, image.description],
    [273, LONG, offsets],
    [277, SHORT, [1]], // samples a pixel
    [278, LONG, [stripRows]],
    [279, LONG, strips.map(({ length }) => length)],
    [320, SHORT, colourMap],
    [339, SHORT, [kind instanceof Float32Array ? 3 : 1]], // floating point, or unsigned
    [42_113, ASCII, noData?.toString().toLowerCase()],
    ...(georeference ? mapFields(georeference) : []),
    ...(image.fields ?? []),
    ...pointers,
  ];
  const directoryAt = append(encodeDirectory(fields, end));
  return [joinBytes([Uint8Array.of(0x49, 0x49, 42, 0), bytesOf(Uint32Array.of(directoryAt))]), ...pieces];
}

function mapFields({ transform, keys, tags }: Georeference): TiffField[] {
  const [x, a, b, y, c, d] = shifted(transform, keys, 0.5);
  const isNorthUp = b === 0 && c === 0 && d < 0;
  return [
    [33_550, DOUBLE, isNorthUp ? [a, -d, 0] : undefined],
    [33_922, DOUBLE, isNorthUp ? [0, 0, 0, x, y, 0] : undefined],
    [34_264, DOUBLE, isNorthUp ? undefined : [a, b, 0, x, c, d, 0, y, 0, 0, 0, 0, 0, 0, 0, 1]],
    [34_735, SHORT, tags.directory],
    [34_736, DOUBLE, tags.numbers],
    [34_737, ASCII, tags.text],
  ];
}

/** A directory that will lie at `start`, followed by those of its values that take over four bytes. */
function encodeDirectory(fields: readonly TiffField[], start: number): Uint8Array {
  const present = fields.filter(([, , value]) => value?.length).sort((a, b) => a[0] - b[0]);
  const entries = new Uint8Array(2 + 12 * present.length + 4);
  const view = new DataView(entries.buffer);
  view.setUint16(0, present.length, true);
  const parts: Uint8Array[] = [entries];
  let end = start + entries.length;
  for (const [index, [tag, type, value = []]] of present.entries()) {
    const kind = {
      [SHORT]: Uint16Array,
      [LONG]: Uint32Array,
      [RATIONAL]: Uint32Array,
      [DOUBLE]: Float64Array,
    }[type];
    const values =
      typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : new (kind ?? Uint8Array)(value);
    const at = 2 + 12 * index;
    view.setUint16(at, tag, true);
    view.setUint16(at + 2, type, true);
    view.setUint32(at + 4, type === RATIONAL ? values.length / 2 : values.length, true);
    if (values.byteLength <= 4) entries.set(bytesOf(values), at + 8);
    else {
      view.setUint32(at + 8, end, true);
      parts.push(bytesOf(values), new Uint8Array(values.byteLength % 2));
      end += values.byteLength + (values.byteLength % 2);
    }
  }
  return joinBytes(parts);
}
