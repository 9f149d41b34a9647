// geotiff reads the directory, and lends its PackBits. Its own way through the pixels takes 30 ns a sample,
// unpacks without a limit, and misreads big-endian files with a predictor or with 12 bits.
import { type BaseDecoder, type GeoTIFFImage, getDecoder } from "geotiff";
import { once } from "../../../core/once.js";
import type { ByteSource } from "../../byte-source.js";
import { checkByteCount, checkGrid, cutShort, damaged, unsupported } from "../../faults.js";
import { fieldsOf, joinBytes, NUMBER_READERS, swapBytes } from "../../fields.js";
import { type Box, type Samples, unpackBits } from "../../raster.js";
import { inflate } from "../compression.js";
import { jpegLayout } from "../jpeg-segments.js";
import { unpackLzw } from "./lzw.js";

/** The rows of a strip or a tile. */
interface Block {
  readonly width: number;
  readonly height: number;
  readonly bands: number;
  readonly bytes: number;
}

type Unpack = (packed: Uint8Array, block: Block, image: GeoTIFFImage) => Uint8Array | Promise<Uint8Array>;

/** The form of this library that geotiff uses never ends on damaged data. This one stops at a given size. */
const loadZstandard = once(async () => {
  const decoder = new (await import("zstddec")).ZSTDDecoder();
  await decoder.init();
  return decoder;
});

const NONE = 1;
const UNPACKERS: Readonly<Record<number, Unpack>> = {
  [NONE]: (packed) => packed,
  5: (packed, { bytes }) => unpackLzw(packed, bytes),
  7: unpackJpeg,
  8: (packed, { bytes }) => inflate(packed, bytes),
  32773: unpackPackBits,
  32946: (packed, { bytes }) => inflate(packed, bytes),
  50000: async (packed, { bytes }) => (await loadZstandard()).decode(packed, bytes),
};
const [INTEGER_PREDICTOR, FLOAT_PREDICTOR] = [2, 3];
const WORDS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array };

/** The samples of some bands within a box, interleaved. Only the strips or tiles under the box are read. */
export async function readSamples(
  image: GeoTIFFImage,
  file: ByteSource,
  box: Box,
  bands: readonly number[],
): Promise<Samples> {
  checkLayout(image, file);
  checkGrid(box.width, box.height);
  checkByteCount(box.width * box.height * bands.length);
  const [blockWidth, blockHeight] = [image.getTileWidth(), image.getTileHeight()];
  const [across, down] = [
    Math.ceil(image.getWidth() / blockWidth),
    Math.ceil(image.getHeight() / blockHeight),
  ];
  const isPlanar = image.planarConfiguration === 2;
  const step = isPlanar ? 1 : image.getSamplesPerPixel();
  const samples = newSamples(image, box.width * box.height * bands.length);
  const [right, bottom] = [box.left + box.width, box.top + box.height];
  for (let top = box.top - (box.top % blockHeight); top < bottom; top += blockHeight) {
    const [firstRow, endRow] = [Math.max(top, box.top), Math.min(top + blockHeight, bottom)];
    for (let left = box.left - (box.left % blockWidth); left < right; left += blockWidth) {
      const firstColumn = Math.max(left, box.left);
      const columns = Math.min(left + blockWidth, right) - firstColumn;
      let rows: Samples | undefined;
      for (const [place, band] of bands.entries()) {
        const index = ((isPlanar ? band * down : 0) + top / blockHeight) * across + left / blockWidth;
        if (isPlanar || !rows) rows = await readRows(image, file, index, firstRow - top, endRow - firstRow);
        for (let y = firstRow; y < endRow; y++) {
          const from = ((y - firstRow) * blockWidth + firstColumn - left) * step + (isPlanar ? 0 : band);
          const to = ((y - box.top) * box.width + firstColumn - box.left) * bands.length + place;
          if (step === 1 && bands.length === 1) samples.set(rows.subarray(from, from + columns), to);
          else for (let x = 0; x < columns; x++) samples[to + x * bands.length] = rows[from + x * step];
        }
      }
    }
  }
  return samples;
}

function checkLayout(image: GeoTIFFImage, file: ByteSource): void {
  const compression = image.fileDirectory.getValue("Compression") ?? NONE;
  if (!UNPACKERS[compression]) {
    throw unsupported(
      `this TIFF uses compression ${compression}, which cannot be read`,
      "Save it uncompressed, or with LZW, deflate or Zstandard.",
    );
  }
  const [type, depth] = [typeOf(image), depthOf(image)];
  const depths = Array.from(image.fileDirectory.getValue("BitsPerSample") ?? []);
  const isKnown = depth % 8 === 0 ? type in NUMBER_READERS : type[0] === "u" && depth < 16;
  if (!isKnown || depths.some((other) => other !== depth)) {
    throw unsupported(
      `this TIFF holds ${[...new Set(depths)].slice(0, 4).join(" and ")}-bit ${type[0] === "f" ? "floats" : "integers"}, which cannot be read`,
      "Save it with 16-bit or 32-bit numbers.",
    );
  }
  if (!(image.getTileWidth() > 0 && image.getTileHeight() > 0 && image.getSamplesPerPixel() > 0))
    throw damaged("its pixels have no samples");
  // Every strip or tile takes a few bytes of the directory, even an empty one.
  if ((image.getWidth() / image.getTileWidth()) * (image.getHeight() / image.getTileHeight()) > file.size)
    throw cutShort();
}

function depthOf(image: GeoTIFFImage): number {
  return image.getBitsPerSample() || 1;
}

/** NumPy's code for the type that holds a sample. */
function typeOf(image: GeoTIFFImage): string {
  return `${"uif"[image.getSampleFormat() - 1]}${Math.ceil(depthOf(image) / 8)}`;
}

function newSamples(image: GeoTIFFImage, count: number): Samples {
  const none = NUMBER_READERS[typeOf(image)](fieldsOf(new Uint8Array()), 0);
  return new (none.constructor as new (length: number) => Samples)(count);
}

/** `count` rows of a strip or a tile, from its `first`. */
async function readRows(image: GeoTIFFImage, file: ByteSource, index: number, first: number, count: number) {
  const { fileDirectory, isTiled } = image;
  const offset = Number(
    await fileDirectory.loadValueIndexed(isTiled ? "TileOffsets" : "StripOffsets", index),
  );
  const length = Number(
    await fileDirectory.loadValueIndexed(isTiled ? "TileByteCounts" : "StripByteCounts", index),
  );
  const [width, height] = [image.getTileWidth(), image.getTileHeight()];
  const bands = image.planarConfiguration === 2 ? 1 : image.getSamplesPerPixel();
  const rowBytes = Math.ceil((width * bands * depthOf(image)) / 8);
  checkByteCount(count * rowBytes);
  // GDAL may leave out the blocks of a map that hold nothing.
  if (offset === 0 && length === 0)
    return newSamples(image, count * width * bands).fill(image.getGDALNoData() ?? 0);
  if (!(length > 0)) throw damaged("a part of its image is missing");
  if (!(offset + length <= file.size)) throw cutShort();

  const compression = fileDirectory.getValue("Compression") ?? NONE;
  // An uncompressed map may be one strip of gigabytes.
  const skipped = compression === NONE ? first * rowBytes : 0;
  const wanted = compression === NONE ? Math.min(count * rowBytes, length - skipped) : length;
  if (compression !== NONE) checkByteCount(height * rowBytes);
  const block = { width, height, bands, bytes: height * rowBytes };
  const unpacked = await UNPACKERS[compression](await file.read(offset + skipped, wanted), block, image);
  const bytes = fieldsOf(unpacked).part(first * rowBytes - skipped, count * rowBytes);
  return toSamples(image, bytes, { width, height: count, bands, bytes: bytes.length });
}

function toSamples(image: GeoTIFFImage, stored: Uint8Array, block: Block): Samples {
  const depth = depthOf(image);
  if (depth % 8 !== 0) return unpackBits(stored, block.width * block.bands, block.height, depth);
  const size = (depth / 8) as keyof typeof WORDS;
  const read = (bytes: Uint8Array, littleEndian = true) =>
    NUMBER_READERS[typeOf(image)](fieldsOf(bytes, littleEndian), bytes.length / size);
  const predictor = image.fileDirectory.getValue("Predictor" as never);
  if (predictor !== INTEGER_PREDICTOR && predictor !== FLOAT_PREDICTOR)
    return read(stored, image.littleEndian);
  if (predictor === FLOAT_PREDICTOR) return read(undoFloatPredictor(stored, block, size));
  const bytes = new Uint8Array(stored);
  if (!image.littleEndian) swapBytes(bytes, size);
  undoDifferences(new WORDS[size](bytes.buffer) as Uint32Array, block);
  return read(bytes);
}

/** Each sample is stored as its difference from that of the pixel to its left (TIFF 6.0, section 14). */
function undoDifferences(samples: Uint32Array, { width, bands }: Block): void {
  for (let row = 0; row < samples.length; row += width * bands) {
    for (let at = row + bands; at < row + width * bands; at++) samples[at] += samples[at - bands];
  }
}

/**
 * A row holds the highest bytes of all its samples, then the next highest, and so on, each as a difference from the
 * byte of the pixel before (TIFF technical note 3). The result is little-endian.
 */
function undoFloatPredictor(stored: Uint8Array, { width, bands }: Block, size: number): Uint8Array {
  const bytes = new Uint8Array(stored.length);
  const rowBytes = width * bands * size;
  for (let row = 0; row < stored.length; row += rowBytes) {
    for (let band = 0; band < bands; band++) {
      for (let byte = size - 1, from = row + band, sum = 0; byte >= 0; byte--) {
        for (let to = row + band * size + byte; to < row + rowBytes; to += bands * size, from += bands)
          bytes[to] = sum = (sum + stored[from]) & 255;
      }
    }
  }
  return bytes;
}

async function unpackPackBits(packed: Uint8Array): Promise<Uint8Array> {
  // PackBits grows 64 times at most.
  checkByteCount(64 * packed.length);
  const decoder = await getDecoder(32_773, {} as BaseDecoder["parameters"]);
  return new Uint8Array(await decoder.decodeBlock(new Uint8Array(packed).buffer));
}

/** Each block is a JPEG whose tables the directory may hold for all (TIFF technical note 2). */
async function unpackJpeg(packed: Uint8Array, block: Block, image: GeoTIFFImage): Promise<Uint8Array> {
  const tables = Uint8Array.from(image.fileDirectory.getValue("JPEGTables") ?? []);
  const whole = tables.length > 4 ? joinBytes([tables.subarray(0, -2), packed.subarray(2)]) : packed;
  const { decodeJpeg } = await import("../jpeg.js");
  const { width, height, samples } = await decodeJpeg(jpegLayout(whole));
  if (width !== block.width || block.bands > 3)
    throw damaged("its packed pixels do not match its stated size");
  const bytes = new Uint8Array(width * height * block.bands);
  for (let from = 0, to = 0; to < bytes.length; from += 4) {
    for (let band = 0; band < block.bands; band++) bytes[to++] = samples[from + band];
  }
  return bytes;
}
