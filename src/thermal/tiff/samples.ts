// geotiff reads the samples. Around it are checks of sizes, and mends for the faults that are named below.
// `tiff` is no substitute: it needs the whole file at once, and reads neither BigTIFF nor PackBits.
import { BaseDecoder, type GeoTIFFImage, getDecoder, type Pool } from "geotiff";
import { inflate } from "../../io/codecs/zlib.js";
import { checkByteCount, checkGrid, cutShort, damaged, unsupported } from "../../io/faults.js";
import { fieldsOf, swapBytes } from "../../io/fields.js";
import { unpackLzw } from "./lzw.js";

type Unpack = (packed: Uint8Array, size: number) => Uint8Array | Promise<Uint8Array>;

// The library's own deflate unpacks without a limit.
const UNPACKERS: Readonly<Record<number, Unpack>> = {
  1: (packed) => packed,
  5: unpackLzw,
  8: inflate,
  32946: inflate,
  32773: async (packed) => {
    // PackBits grows 64 times at most.
    checkByteCount(64 * packed.length);
    const decoder = await getDecoder(32773, {} as BaseDecoder["parameters"]);
    return new Uint8Array(await decoder.decodeBlock(packed.buffer));
  },
};

export const [UNSIGNED, FLOAT] = [1, 3];
const [HORIZONTAL_PREDICTOR, FLOAT_PREDICTOR] = [2, 3];

/** The samples of a page, interleaved. */
export async function readSamples(page: GeoTIFFImage): Promise<ArrayLike<number>> {
  const { fileDirectory } = page;
  const compression = fileDirectory.getValue("Compression") ?? 1;
  const unpack = UNPACKERS[compression];
  if (!unpack) {
    throw unsupported(
      `this TIFF uses compression ${compression}, which cannot be read`,
      "Save it uncompressed, or with LZW or deflate.",
    );
  }
  checkSampleKind(page);
  await checkBlocks(page, compression === 1);
  const decoder = new BlockDecoder(page, unpack, (await fileDirectory.loadValue("Predictor")) ?? 1);
  const bits = page.getBitsPerSample();
  const isNative = [32, 64].includes(bits) || ([8, 16].includes(bits) && page.getSampleFormat() !== FLOAT);
  if (isNative && page.getSamplesPerPixel() === 1) return copyBlocks(page, decoder);
  const pool = { bindParameters: () => decoder } as unknown as Pool;
  return page.readRasters({ interleave: true, pool });
}

function checkSampleKind(page: GeoTIFFImage): void {
  const [format, bits] = [page.getSampleFormat(), page.getBitsPerSample()];
  const kind =
    format > FLOAT ? "complex or untyped numbers" : format < FLOAT && bits === 64 && "64-bit integers";
  if (kind)
    throw unsupported(
      `this TIFF holds ${kind}, which cannot be read`,
      "Save it with 16-bit or 32-bit numbers.",
    );
}

/** Copies whole rows where the samples need no conversion. The library goes sample by sample, at 30 ns each. */
async function copyBlocks(page: GeoTIFFImage, decoder: BaseDecoder): Promise<ArrayLike<number>> {
  const size = page.getSampleByteSize(0);
  const [rowBytes, blockRowBytes] = [size * page.getWidth(), size * page.getTileWidth()];
  const [height, blockHeight] = [page.getHeight(), page.getTileHeight()];
  const bytes = new Uint8Array(rowBytes * height);
  for (let top = 0; top < height; top += blockHeight) {
    for (let left = 0; left < rowBytes; left += blockRowBytes) {
      const { data } = await page.getTileOrStrip(left / blockRowBytes, top / blockHeight, 0, decoder);
      const block = fieldsOf(new Uint8Array(data));
      const length = Math.min(blockRowBytes, rowBytes - left);
      for (let y = 0; y < Math.min(blockHeight, height - top); y++) {
        bytes.set(block.part(y * blockRowBytes, length), (top + y) * rowBytes + left);
      }
    }
  }
  if (!page.littleEndian) swapBytes(bytes, size);
  return page.getArrayForSample(0, bytes.buffer);
}

/** Checks the sizes before anything is allocated, and that no strip or tile is absent, to be read as zeros. */
async function checkBlocks(page: GeoTIFFImage, uncompressed: boolean): Promise<void> {
  const [width, height] = [page.getWidth(), page.getHeight()];
  checkGrid(width, height);
  checkGrid(page.getTileWidth(), page.getTileHeight());
  const blocks = Math.ceil(width / page.getTileWidth()) * Math.ceil(height / page.getTileHeight());
  const bytes = blocks * blockBytes(page, page.getSamplesPerPixel());
  if (!(bytes > 0)) throw damaged("its pixels have no samples");
  checkByteCount(bytes);
  const fileSize = page.source.fileSize ?? 0;
  if (bytes > fileSize * (uncompressed ? 2 : 4096) || blocks > fileSize) throw cutShort();
  const planes = page.planarConfiguration === 2 ? page.getSamplesPerPixel() : 1;
  const [offsets, lengths] = page.isTiled
    ? (["TileOffsets", "TileByteCounts"] as const)
    : (["StripOffsets", "StripByteCounts"] as const);
  for (let block = 0; block < blocks * planes; block++) {
    const length = Number(await page.fileDirectory.loadValueIndexed(lengths, block));
    if (!(length > 0)) throw damaged("a part of its image is missing");
    if (!(Number(await page.fileDirectory.loadValueIndexed(offsets, block)) + length <= fileSize))
      throw cutShort();
  }
}

function blockBytes(page: GeoTIFFImage, channels: number): number {
  return Math.ceil((page.getTileWidth() * channels * page.getBitsPerSample()) / 8) * page.getTileHeight();
}

/** The library undoes predictors as if every file were little-endian, so big-endian samples are swapped around it. */
class BlockDecoder extends BaseDecoder {
  readonly #page: GeoTIFFImage;
  readonly #unpack: Unpack;
  readonly #predictor: number;

  constructor(page: GeoTIFFImage, unpack: Unpack, predictor: number) {
    super({
      tileWidth: page.getTileWidth(),
      tileHeight: page.getTileHeight(),
      planarConfiguration: page.planarConfiguration,
      bitsPerSample: Array.from({ length: page.getSamplesPerPixel() }, () => page.getBitsPerSample()),
      predictor,
    });
    this.#page = page;
    this.#unpack = unpack;
    this.#predictor = predictor;
  }

  override async decodeBlock(packed: ArrayBufferLike): Promise<ArrayBuffer> {
    const page = this.#page;
    const size = blockBytes(page, page.planarConfiguration === 2 ? 1 : page.getSamplesPerPixel());
    const bytes = new Uint8Array(await this.#unpack(new Uint8Array(packed), size));
    if (this.#predictor === HORIZONTAL_PREDICTOR) this.#swap(bytes.buffer);
    return bytes.buffer;
  }

  override async decode(packed: ArrayBufferLike): Promise<ArrayBufferLike> {
    const block = await super.decode(packed);
    if (this.#predictor === HORIZONTAL_PREDICTOR || this.#predictor === FLOAT_PREDICTOR) this.#swap(block);
    return block;
  }

  #swap(block: ArrayBufferLike): void {
    if (!this.#page.littleEndian) swapBytes(new Uint8Array(block), this.#page.getSampleByteSize(0));
  }
}
