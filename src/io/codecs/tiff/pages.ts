import { GeoTIFF, GeoTIFFImage } from "geotiff";
import type { ByteSource } from "../../byte-source.js";
import { checkFrameCount, cutShort, damaged, undecodable, unsupported } from "../../faults.js";
import { fieldsOf } from "../../fields.js";
import type { Box, Samples } from "../../raster.js";
import { type Georeference, readGeoreference } from "./georeference.js";
import { readSamples } from "./samples.js";

/** One image of a TIFF. Its pixels stay in the file until a part of them is asked for. */
export interface TiffPage {
  readonly width: number;
  readonly height: number;
  readonly bands: number;
  /** Bits a sample. */
  readonly depth: number;
  readonly type: "unsigned" | "signed" | "float";
  readonly colours: "inverted" | "grey" | "rgb" | "palette";
  /** The band, counted from 0, whose zeros mark transparent pixels. */
  readonly alpha?: number;
  /** A page of the same size whose zeros do. */
  readonly mask?: TiffPage;
  /** Red, green, blue and alpha bytes for each index. */
  readonly palette?: Uint8Array;
  readonly noData?: number;
  readonly georeference?: Georeference;
  /** The value of a field, by its number. */
  field(tag: number): unknown;
  /** The samples of some bands, interleaved. Default: of the first band. */
  window(box: Box, bands?: readonly number[]): Promise<Samples>;
}

export interface TiffPages {
  readonly count: number;
  page(index: number): Promise<TiffPage>;
}

const [THUMBNAIL, MASK] = [1, 4];
const TYPES = [undefined, "unsigned", "signed", "float"] as const;
/** By the number of the photometric interpretation. 4 is a mask. */
const COLOURS = ["inverted", "grey", "rgb", "palette", "grey"] as const;
const COLOUR_MAP = 320;
const [YCBCR, JPEG] = [6, 7];
/** Bytes of a value of each field type, by its number. */
const VALUE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
const MOST_FIELDS = 4096;

/** The full-size pages of a TIFF. Only their offsets are kept, however many there are. */
export async function openTiff(file: ByteSource): Promise<TiffPages> {
  const source = sourceOf(file);
  const tiff = await GeoTIFF.fromSource(source).catch(undecodable);
  const imageAt = async (offset: number) => {
    await checkDirectory(file, offset, tiff);
    return new GeoTIFFImage(await tiff.parser.parseFileDirectoryAt(offset), tiff.littleEndian, false, source);
  };
  const places: { image: number; mask?: number }[] = [];
  const seen = new Set<number>();
  for (let offset = tiff.firstIFDOffset; offset !== 0; ) {
    if (seen.has(offset)) throw damaged("its pages lead in a circle");
    checkFrameCount(seen.add(offset).size);
    const { fileDirectory } = await imageAt(offset).catch(undecodable);
    const kind = (fileDirectory.getValue("NewSubfileType") ?? 0) & (THUMBNAIL | MASK);
    if (kind === 0) places.push({ image: offset });
    if (kind === MASK && places.length > 0) places[places.length - 1].mask = offset;
    offset = fileDirectory.nextIFDByteOffset;
  }
  if (places.length === 0) throw damaged("it holds no image");
  // Lists that the library fetches later, it reads as little-endian whatever the file.
  tiff.parser.eager = true;
  const pageAt = (offset: number) =>
    imageAt(offset)
      .then((image) => toPage(image, file))
      .catch(undecodable);
  return {
    count: places.length,
    async page(index) {
      const { image, mask } = places[index];
      return { ...(await pageAt(image)), mask: mask === undefined ? undefined : await pageAt(mask) };
    },
  };
}

function toPage(image: GeoTIFFImage, file: ByteSource): TiffPage {
  const { fileDirectory } = image;
  // All fields have been loaded, which the library's types cannot know.
  const field = (tag: number): unknown => fileDirectory.getValue(tag as never);
  const [bands, depth] = [image.getSamplesPerPixel(), image.getBitsPerSample() || 1];
  const type = TYPES[image.getSampleFormat()];
  const photometric = fileDirectory.getValue("PhotometricInterpretation") ?? 1;
  const colours =
    photometric === YCBCR && fileDirectory.getValue("Compression") === JPEG ? "rgb" : COLOURS[photometric];
  if (!type || !colours) {
    const kind = type ? "colours that are neither grey nor RGB" : "complex or untyped numbers";
    throw unsupported(`this TIFF holds ${kind}, which cannot be read`, "Save its thermal band alone.");
  }
  // Extra samples of kind 0 are further bands. Kinds 1 and 2 are alpha.
  const extras = Array.from(fileDirectory.getValue("ExtraSamples") ?? []);
  const alpha = extras.findIndex((kind) => kind !== 0);
  const table =
    colours === "palette" && depth <= 16 ? (field(COLOUR_MAP) as Uint16Array | undefined) : undefined;
  return {
    ...{ width: image.getWidth(), height: image.getHeight(), bands, depth, type, colours },
    alpha: alpha >= 0 && extras.length < bands ? bands - extras.length + alpha : undefined,
    // All reds, then all greens, then all blues, in 16 bits.
    palette:
      table &&
      new Uint8Array(4 << depth).map((_, at) =>
        at % 4 < 3 ? table[((at % 4) << depth) + (at >> 2)] >> 8 : 255,
      ),
    noData: image.getGDALNoData() ?? undefined,
    georeference: readGeoreference(image),
    field,
    window: (box, chosen = [0]) => readSamples(image, file, box, chosen).catch(undecodable),
  };
}

function sourceOf(file: ByteSource): GeoTIFF["source"] {
  const fetchSlice = async ({ offset, length }: { offset: number; length: number }) => ({
    offset,
    length,
    data: new Uint8Array(await file.read(offset, length)).buffer,
  });
  return {
    fileSize: file.size,
    fetchSlice,
    fetch: (slices) => Promise.all(slices.map(async (slice) => (await fetchSlice(slice)).data)),
    close: async () => {},
  };
}

/** The library allocates every field at its stated length, before it looks whether the file is that long. */
async function checkDirectory(
  file: ByteSource,
  offset: number,
  { littleEndian, bigTiff }: GeoTIFF,
): Promise<void> {
  const [countBytes, entryBytes] = bigTiff ? [8, 20] : [2, 12];
  const start = fieldsOf(await file.read(offset, countBytes), littleEndian);
  const count = bigTiff ? start.u32(0) + start.u32(4) : start.u16(0);
  if (count > MOST_FIELDS) throw damaged("its directory is damaged");
  const entries = fieldsOf(await file.read(offset + countBytes, count * entryBytes), littleEndian);
  let total = 0;
  for (let at = 0; at < count * entryBytes; at += entryBytes) {
    const [first, second] = [entries.u32(at + 4), entries.u32(at + 8)];
    const wide = littleEndian ? first + 2 ** 32 * second : 2 ** 32 * first + second;
    total += (bigTiff ? wide : first) * (VALUE_BYTES[entries.u16(at + 2)] || 1);
  }
  if (total > 2 * file.size) throw cutShort();
}
