import { InputError } from "../core/input-error.js";
import type { ByteSource } from "../io/byte-source.js";
import { openTiff, type Raster, type TiffPage } from "../io/codecs/index.js";
import { checkGrid, locateFault } from "../io/faults.js";
import type { Paint } from "./class-colors.js";
import { type PackedLabels, type PackOptions, packRaster } from "./packed-labels.js";

const BAND_PIXELS = 2 ** 24;
const ROWS_A_TILE = 512;
const NO_DATA = 0xffff;

/** Reads a TIFF or GeoTIFF mask of any size, in bands. Its no-data value, unless that is 0, is unlabelled. */
export async function packTiff(file: ByteSource, options: PackOptions): Promise<PackedLabels> {
  try {
    const page = await (await openTiff(file)).page(0);
    const { width, height } = page;
    // Colours get their codes as they are met, so only the numbers of a single band hold from one piece to the next.
    if (page.bands > 1) checkGrid(width, height);
    const rows = page.bands > 1 ? height : ROWS_A_TILE * Math.ceil(BAND_PIXELS / ROWS_A_TILE / width);
    const pieces: PackedLabels[] = [];
    for (let top = 0; top < height; top += rows)
      pieces.push(packRaster(await readRows(page, top, Math.min(rows, height - top)), options));
    return joinPieces(pieces, height);
  } catch (error) {
    throw locateFault(error, "a TIFF mask", { file: options.name });
  }
}

async function readRows(page: TiffPage, top: number, height: number): Promise<Raster> {
  const { width, palette, noData } = page;
  const bands = [
    ...(page.colours === "rgb" ? [0, 1, 2] : [0]),
    ...(page.alpha === undefined ? [] : [page.alpha]),
  ];
  const stored = await page.window({ left: 0, top, width, height }, bands);
  const raster = { width, height, channels: bands.length, palette };
  if (stored instanceof Uint8Array || stored instanceof Uint16Array) {
    const transparentColour = noData && bands.length === 1 ? [noData] : undefined;
    return { ...raster, depth: 8 * stored.BYTES_PER_ELEMENT, samples: stored, transparentColour };
  }
  const samples = new Uint16Array(stored.length);
  const missing =
    page.depth === 32 && page.type === "float" ? Math.fround(noData || Number.NaN) : noData || Number.NaN;
  for (let i = 0; i < stored.length; i++) {
    const value = stored[i] === missing || Number.isNaN(stored[i]) ? NO_DATA : stored[i];
    samples[i] = value;
    if (samples[i] === value) continue;
    throw new InputError("not-labels", {
      problem: `this TIFF holds ${Number(value.toPrecision(7))}, which is no class or object number`,
      remedy: "Give a mask of whole numbers from 0 to 65,535.",
    });
  }
  return { ...raster, depth: 16, samples, transparentColour: [NO_DATA] };
}

function joinPieces(pieces: readonly PackedLabels[], height: number): PackedLabels {
  const [first] = pieces;
  const runs = new Uint16Array(pieces.reduce((length, piece) => length + piece.runs.length, 0));
  let at = 0;
  for (const piece of pieces) {
    runs.set(piece.runs, at);
    at += piece.runs.length;
  }
  const paints = new Map<number, Paint | null>(pieces.flatMap(({ survey }) => [...survey.paints]));
  const objects = first.objects && new Map(pieces.flatMap((piece) => [...(piece.objects ?? [])]));
  return { width: first.width, height, runs, survey: { ...first.survey, paints }, objects };
}
