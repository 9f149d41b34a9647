import type { GeoTIFFImage } from "geotiff";
import { damaged, undecodable, unsupported } from "../../io/faults.js";
import type { Raster } from "../../io/raster.js";
import { exifProvenance } from "../exif.js";
import type { Contents, ThermalFile } from "../format.js";
import { numberContents, type StatedUnit } from "../number-grid.js";
import { pictureContents } from "../pictures/picture-contents.js";
import type { ReadOptions } from "../read-options.js";
import { readUnitNote } from "../unit-note.js";
import { kelvinTimes } from "../units.js";
import { openTiffPages } from "./pages.js";
import { FLOAT, readSamples, UNSIGNED } from "./samples.js";

const [WHITE_IS_ZERO, RGB, PALETTE] = [0, 2, 3];
const XMP = 700;
/** The model, and the pointers to EXIF and GPS data. */
const EXIF_TAGS = [272, 34_665, 34_853];
/** Larger files are stacks, whose EXIF is not worth reading them whole. */
const MOST_BYTES_FOR_EXIF = 16 * 2 ** 20;
/** The capture time in the description that `convert` writes. */
const CONVERTED_TIME = /^\{"time":"(\d{4}-\d\d-\d\dT[\d:.+-]{8,24})"/m;
/** Past 4 GB, ImageJ writes a page for the first image alone. */
const IMAGEJ_FRAMES = /^ImageJ=.*\nimages=(\d+)/;

export async function tiffContents(file: ThermalFile, options: ReadOptions): Promise<Contents> {
  const pages = await openTiffPages(file);
  const first = await pages.page(0);
  // Some cameras add their photo as a second page.
  const hasOddPage = pages.count === 2 && kindOf(await pages.page(1)) !== kindOf(first);
  const frames = hasOddPage ? 1 : pages.count;
  const samplesOf = async (index: number) => {
    const page = index === 0 ? first : await pages.page(index).catch(undecodable);
    if (kindOf(page) !== kindOf(first)) throw damaged("this page is of another size or kind than the first");
    return readSamples(page).catch(undecodable);
  };
  const contents = await interpret(first, frames, samplesOf, options);
  const hasExif =
    file.size <= MOST_BYTES_FOR_EXIF && EXIF_TAGS.some((tag) => first.fileDirectory.hasTag(tag));
  const notes = hasOddPage ? ["The second page is of another kind, and is left out."] : [];
  return {
    ...contents,
    ...(hasExif && (await exifProvenance(await file.whole()))),
    warnings: [...(contents.warnings ?? []), ...notes],
  };
}

/** Pages of up to 8 bits, or in colour, are pictures. All others hold numbers. */
async function interpret(
  first: GeoTIFFImage,
  frames: number,
  samplesOf: (index: number) => Promise<ArrayLike<number>>,
  options: ReadOptions,
): Promise<Contents> {
  const [channels, format] = [first.getSamplesPerPixel(), first.getSampleFormat()];
  const colours = first.fileDirectory.getValue("PhotometricInterpretation") ?? 1;
  const isPicture = format === UNSIGNED && first.getBitsPerSample() <= (colours === RGB ? 16 : 8);
  const isMasked = channels === 2 && first.fileDirectory.hasTag("ExtraSamples");
  if (colours > PALETTE || (isPicture ? channels > 4 : channels > 1 && !isMasked)) {
    throw unsupported(
      `this TIFF's ${channels} channels are neither temperatures nor RGB`,
      "Save the thermal band alone.",
    );
  }
  if (isPicture) {
    const raster = async (index: number) => toRaster(first, await samplesOf(index));
    return { ...pictureContents(await raster(0), options, raster), frames };
  }
  const noData = first.getGDALNoData();
  const numbers = async (index: number) => withGaps(await samplesOf(index), isMasked, noData);
  const grid = { width: first.getWidth(), height: first.getHeight(), frames, numbers };
  const description = await textOf(first, "ImageDescription");
  const stated = (await linearGain(first)) ?? readUnitNote(description);
  const announced = Number(IMAGEJ_FRAMES.exec(description)?.[1]);
  const warnings =
    announced > frames
      ? [
          `This ImageJ stack announces ${announced} images, but has pages for only ${frames}. The others are not read.`,
        ]
      : [];
  const contents = await numberContents({ ...grid, decimals: format === FLOAT, stated, warnings }, options);
  return { ...contents, time: CONVERTED_TIME.exec(description)?.[1] };
}

function kindOf(page: GeoTIFFImage): string {
  return [
    page.getWidth(),
    page.getHeight(),
    page.getSamplesPerPixel(),
    page.getBitsPerSample(),
    page.getSampleFormat(),
  ].join();
}

async function textOf(page: GeoTIFFImage, tag: number | "ImageDescription"): Promise<string> {
  const value: unknown = await page.fileDirectory.loadValue(tag);
  return ArrayBuffer.isView(value) ? new TextDecoder().decode(value) : String(value);
}

async function linearGain(page: GeoTIFFImage): Promise<StatedUnit | undefined> {
  // A float file may have been converted from T-linear integers with their XMP left on.
  const xmp = page.getSampleFormat() === UNSIGNED ? await textOf(page, XMP) : "";
  const gain = Number(/TlinearGain(?:>|=["'])\s*([\d.]+)/i.exec(xmp)?.[1]);
  return gain > 0 ? { ...kelvinTimes(gain), basis: "measured" } : undefined;
}

/** Mosaics mark the pixels outside the survey with a no-data value, or with a second, alpha channel. */
function withGaps(samples: ArrayLike<number>, isMasked: boolean, noData: number | null): ArrayLike<number> {
  if (!isMasked && noData === null) return samples;
  const step = isMasked ? 2 : 1;
  const values = new Float32Array(samples.length / step);
  for (let i = 0; i < values.length; i++) {
    const value = samples[step * i];
    const isGap =
      (noData !== null && Math.fround(value) === Math.fround(noData)) ||
      (isMasked && samples[2 * i + 1] === 0);
    values[i] = isGap ? Number.NaN : value;
  }
  return values;
}

async function toRaster(page: GeoTIFFImage, numbers: ArrayLike<number>): Promise<Raster> {
  const [channels, depth] = [page.getSamplesPerPixel(), page.getBitsPerSample()];
  const samples = depth > 8 ? new Uint16Array(numbers) : new Uint8Array(numbers);
  const raster = { width: page.getWidth(), height: page.getHeight(), channels, depth, samples };
  const colours = page.fileDirectory.getValue("PhotometricInterpretation");
  if (colours === WHITE_IS_ZERO)
    for (let i = 0; i < samples.length; i += channels) samples[i] = 2 ** depth - 1 - samples[i];
  if (colours !== PALETTE || channels > 1) return raster;
  // All reds, then all greens, then all blues, in 16 bits.
  // They are fetched one by one, because the library misreads a whole big-endian list.
  const palette = new Uint8Array(4 * 2 ** depth).fill(255);
  for (let at = 0; at < 3 * 2 ** depth; at++) {
    palette[4 * (at % 2 ** depth) + (at >> depth)] =
      Number(await page.fileDirectory.loadValueIndexed("ColorMap", at)) >> 8;
  }
  return { ...raster, palette };
}
