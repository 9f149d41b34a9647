import { InputError } from "../../core/input-error.js";
import { quoteList } from "../../core/wording.js";
import { toByteSource } from "../../io/byte-source.js";
import { openTiff, type TiffPage } from "../../io/codecs/tiff/pages.js";
import { damaged } from "../../io/faults.js";
import type { Box, Raster, Samples } from "../../io/raster.js";
import { checkedOrientation, exifProvenance } from "../exif.js";
import type { Contents, ThermalFile } from "../format.js";
import { rasterContents } from "../raster-contents.js";
import type { ReadOptions } from "../read-options.js";
import { bandNames, descriptionOf, readNotes } from "./tiff-notes.js";

const ORIENTATION = 274;
/** The model, and the pointers to EXIF and GPS data. */
const EXIF_TAGS = [272, 34_665, 34_853];
/** Larger files are stacks or maps. They are read in parts, and their EXIF is not worth reading them whole. */
const MOST_BYTES_AT_ONCE = 16 * 2 ** 20;
/** Of a larger page, only rows from the middle are read to see what it holds. */
const MOST_PIXELS_TO_OPEN = 2 ** 22;
/** The usual height of a tile. */
const ROWS_TO_OPEN = 256;
const THERMAL_BAND = /lwir|mwir|therm|temp|(?<![a-z])(tir|lst)(?![a-z])/i;
/** The capture time in the description that `convert` writes. */
const CONVERTED_TIME = /^\{"time":"(\d{4}-\d\d-\d\dT[\d:.+-]{8,24})"/m;
/** Past 4 GB, ImageJ writes a page for the first image alone. */
const IMAGEJ_FRAMES = /^ImageJ=.*\nimages=(\d+)/;

export async function tiffContents(file: ThermalFile, options: ReadOptions): Promise<Contents> {
  const whole = file.size <= MOST_BYTES_AT_ONCE ? await file.whole() : undefined;
  const pages = await openTiff(whole ? toByteSource(whole) : file);
  const page = await pages.page(0);
  const { width, height, georeference } = page;
  // Some cameras add their photo as a second page.
  const hasOddPage = pages.count === 2 && kindOf(await pages.page(1).catch(() => undefined)) !== kindOf(page);
  const frames = hasOddPage ? 1 : pages.count;
  const bands = chooseBands(page, options.band);
  const { shift, ...notes } = readNotes(page, bands[0]);
  const part = (box: Box) => readRaster(page, bands, box, shift);
  const isLarge = width * height > MOST_PIXELS_TO_OPEN;
  const rows = isLarge ? Math.min(height, ROWS_TO_OPEN, Math.ceil(MOST_PIXELS_TO_OPEN / width)) : height;
  const top = ROWS_TO_OPEN * Math.floor((height - rows) / 2 / ROWS_TO_OPEN);
  const source = {
    ...{ width, height, frames, part, ...notes },
    first: await part({ left: 0, top, width, height: rows }),
    async raster(index: number) {
      const later = await pages.page(index);
      if (kindOf(later) !== kindOf(page))
        throw damaged("this page is of another size or kind than the first");
      return readRaster(later, bands, { left: 0, top: 0, width, height }, shift);
    },
  };
  const contents = rasterContents(source, options);
  const exif = whole && EXIF_TAGS.some(page.field) ? await exifProvenance(whole) : {};
  const announced = Number(IMAGEJ_FRAMES.exec(descriptionOf(page))?.[1]);
  const losses = [
    hasOddPage && "The second page is of another kind, and is left out.",
    announced > frames &&
      `This ImageJ stack announces ${announced} images, but has pages for only ${frames}. The others are not read.`,
  ];
  return {
    ...contents,
    ...exif,
    time: CONVERTED_TIME.exec(descriptionOf(page))?.[1] ?? exif.time,
    orientation: checkedOrientation(page.field(ORIENTATION)),
    georeference,
    applied: [...(contents.applied ?? []), "band"],
    warnings: [...(contents.warnings ?? []), ...losses.filter((loss) => loss !== false)],
  };
}

function kindOf(page: TiffPage | undefined): string {
  return [page?.width, page?.height, page?.bands, page?.depth, page?.type].join();
}

/** The one band that holds the values, or the three of a picture. Counted from 0, where users count from 1. */
function chooseBands(page: TiffPage, wanted: ReadOptions["band"]): number[] {
  const names = bandNames(page);
  const all = [...names.keys()].filter((band) => band !== page.alpha);
  const isChosen = (band: number) =>
    wanted === undefined
      ? all.length === 1 || THERMAL_BAND.test(names[band])
      : wanted === band + 1 || String(wanted).toLowerCase() === names[band].toLowerCase();
  // GDAL calls any fourth band of bytes alpha, so the user may know better.
  const chosen = (wanted === undefined ? all : [...names.keys()]).filter(isChosen);
  if (chosen.length === 1) return chosen;
  const isColour =
    page.colours === "rgb" ? all.length === 3 || page.depth <= 8 : page.depth === 8 && !names[0];
  if (wanted === undefined && isColour && [3, 4].includes(all.length)) return all.slice(0, 3);
  const named = names.some(Boolean) ? `, or a name: ${quoteList(names.filter(Boolean))}` : "";
  throw new InputError("no-such-band", {
    problem:
      wanted === undefined
        ? `it is unclear which of its ${all.length} bands is thermal`
        : `there is no band ${wanted}`,
    remedy: `Set \`band\` to a number from 1 to ${page.bands}${named}.`,
  });
}

/** The chosen bands, and after them an alpha channel if the page has one or a mask. */
async function readRaster(
  page: TiffPage,
  bands: number[],
  box: Box,
  shift?: number,
): Promise<Raster<Samples>> {
  const { depth, mask, palette, noData } = page;
  const ownAlpha = page.alpha === bands[0] ? undefined : page.alpha;
  // With a mask, a band is read once more to make room for it.
  const alpha = ownAlpha ?? (mask && bands[0]);
  const channels = bands.length + Number(alpha !== undefined);
  const stored = await page.window(box, alpha === undefined ? bands : [...bands, alpha]);
  const samples = shift ? new Int32Array(stored).map((sample) => sample + shift) : stored;
  const opaque = await mask?.window(box);
  for (let pixel = 0; opaque && pixel < opaque.length; pixel++) {
    if (ownAlpha === undefined || opaque[pixel] === 0) samples[channels * (pixel + 1) - 1] = opaque[pixel];
  }
  const isInverted = page.colours === "inverted" && page.type === "unsigned" && depth <= 8;
  const greys = new Uint8Array(isInverted ? 4 << depth : 0).map((_, at) =>
    at % 4 < 3 ? 255 - (255 * (at >> 2)) / (2 ** depth - 1) : 255,
  );
  return {
    ...{ width: box.width, height: box.height, channels, depth, samples },
    palette: isInverted ? greys : depth <= 8 ? palette : undefined,
    transparentColour: noData === undefined ? undefined : bands.map(() => noData),
  };
}
