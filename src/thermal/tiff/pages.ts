import { GeoTIFF, GeoTIFFImage } from "geotiff";
import type { ByteSource } from "../../io/byte-source.js";
import { checkFrameCount, cutShort, damaged } from "../../io/faults.js";
import { fieldsOf } from "../../io/fields.js";

const THUMBNAIL_OR_MASK = 0b101;
/** Bytes of a value of each field type, by its number. */
const VALUE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
const MOST_FIELDS = 4096;

export interface TiffPages {
  readonly count: number;
  page(index: number): Promise<GeoTIFFImage>;
}

/** The full-size pages of a TIFF. Only their offsets are kept, however many there are. */
export async function openTiffPages(file: ByteSource): Promise<TiffPages> {
  const source = sourceOf(file);
  const tiff = await GeoTIFF.fromSource(source);
  const pageAt = async (offset: number) => {
    await checkDirectory(file, offset, tiff);
    return new GeoTIFFImage(await tiff.parser.parseFileDirectoryAt(offset), tiff.littleEndian, false, source);
  };
  const offsets: number[] = [];
  const seen = new Set<number>();
  for (let offset = tiff.firstIFDOffset; offset !== 0; ) {
    if (seen.has(offset)) throw damaged("its pages lead in a circle");
    checkFrameCount(seen.add(offset).size);
    const { fileDirectory } = await pageAt(offset);
    if (!((fileDirectory.getValue("NewSubfileType") ?? 0) & THUMBNAIL_OR_MASK)) offsets.push(offset);
    offset = fileDirectory.nextIFDByteOffset;
  }
  if (offsets.length === 0) throw damaged("it holds no image");
  return { count: offsets.length, page: (index) => pageAt(offsets[index]) };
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
