import { InputError } from "../core/input-error.js";
import { type Box, coloursOf, isGrey, type Raster, type Samples, transparentPixels } from "../io/raster.js";
import type { Contents, RasterSource } from "./format.js";
import { numberContents } from "./number-grid.js";
import { pictureContents } from "./pictures/picture-contents.js";
import type { ReadOptions } from "./read-options.js";

export function singleRaster(first: Raster<Samples>): RasterSource {
  return { width: first.width, height: first.height, first };
}

/** Grey of over 8 bits holds a sensor's numbers, and so does 8-bit grey that has a scale. All else is a picture. */
export function rasterContents(source: RasterSource, options: ReadOptions): Contents {
  const { first, raster, part, ...grid } = source;
  const isBytes = first.samples instanceof Uint8Array;
  const isCalibrated = (grid.calibration ?? grid.stated) !== undefined;
  const hasScale = isCalibrated || (options.scale ?? options.offset) !== undefined;
  // A file's own calibration is of its palette's indexes. The user's is of the greys that they see.
  const shown = (stored: Raster<Samples>) => (stored.palette && !isCalibrated ? inColours(stored) : stored);
  if ((!isBytes || hasScale) && isGrey(shown(first))) {
    const numbers = {
      decimals: first.samples instanceof Float32Array || first.samples instanceof Float64Array,
      noData: shown(first).transparentColour?.[0],
      first: numbersOf(shown(first)),
      numbers: raster && ((index: number) => raster(index).then(shown).then(numbersOf)),
      part: part && ((box: Box) => part(box).then(shown).then(numbersOf)),
    };
    return numberContents({ ...grid, ...numbers }, options);
  }
  if (isBytes || first.samples instanceof Uint16Array) return pictureContents(source, options);
  throw new InputError("no-such-band", {
    problem: "it is unclear which of its three bands is thermal",
    remedy: "Set `band` to a number from 1 to 3.",
  });
}

function inColours(raster: Raster<Samples>): Raster {
  const { bytes, ...layout } = coloursOf(raster);
  return { ...layout, depth: 8, samples: bytes };
}

/** The first channel, with NaN where another says that the pixel is transparent. */
function numbersOf(raster: Raster<Samples>): ArrayLike<number> {
  const { samples, channels } = raster;
  if (channels === 1) return samples;
  const numbers = new Float32Array(samples.length / channels);
  const hidden = transparentPixels(raster);
  for (let i = 0; i < numbers.length; i++) numbers[i] = hidden[i] ? Number.NaN : samples[channels * i];
  return numbers;
}
