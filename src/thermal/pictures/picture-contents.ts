import { coloursOf, type Raster, type Samples } from "../../io/raster.js";
import type { Contents } from "../format.js";
import type { PaletteName } from "../palettes.js";
import type { RasterSource } from "../raster-contents.js";
import type { ReadOptions } from "../read-options.js";
import { convert, scaledConversion, TO_CELSIUS } from "../units.js";
import { findPalette } from "./find-palette.js";
import { brightnessLevels, paletteLevels } from "./levels.js";

/**
 * These grow brighter all the way, so brightness orders their colours. Reading it, and not the place in the
 * palette, gives every frame of a series the same levels, even if a dim one fits another of them better.
 */
const BRIGHTENING: readonly PaletteName[] = [
  "white-hot",
  "iron",
  "iron-muted",
  "ironbow",
  "inferno",
  "magma",
  "plasma",
  "viridis",
  "hot",
];

// Distances from a palette, in grey levels. JPEG noise is about 3; makers' versions of one palette differ by 10.
const MISFIT_FOR_ORDER = 20;
const MISFIT_FOR_DEGREES = 8;
const PIXEL_TOLERANCE = 40;

const UNKNOWN_PALETTE =
  "The colours fit no known palette, so brightness stands in for warmth. If this is a thermal image, " +
  "name the nearest palette with `palette`.";
const NO_DEGREES =
  "The colours fit no known palette closely, so the range is not applied and the values are relative. " +
  "Name the palette with `palette` to apply it anyway.";

/** Turns pictures back into one ordered level, or with `range` into estimated degrees. The first sets the palette. */
export function pictureContents(source: RasterSource, options: ReadOptions): Contents {
  const { width, height, frames, first, raster: later, part } = source;
  const firstColours = isPlainGrey(first) ? undefined : coloursOf(first);
  const { name, misfit } =
    options.palette || !firstColours
      ? { name: options.palette ?? "white-hot", misfit: 0 }
      : findPalette(firstColours);
  const palette = misfit <= MISFIT_FOR_ORDER ? name : undefined;
  const { range, unit = "celsius" } = options;
  const conversion =
    range && unit !== "relative" && misfit <= MISFIT_FOR_DEGREES
      ? scaledConversion((range[1] - range[0]) / 255, range[0], TO_CELSIUS[unit])
      : undefined;
  const doubt = misfit > MISFIT_FOR_DEGREES && (range ? NO_DEGREES : doubtOfOrder(palette));

  function levelsOf(raster: Raster<Samples>): Float32Array {
    if (isPlainGrey(raster) && palette === "white-hot") return new Float32Array(raster.samples);
    const colours = (raster === first && firstColours) || coloursOf(raster);
    if (conversion) return paletteLevels(colours, name, PIXEL_TOLERANCE);
    return !palette || BRIGHTENING.includes(palette)
      ? brightnessLevels(colours)
      : paletteLevels(colours, palette);
  }

  function toData(raster: Raster<Samples>) {
    return { values: conversion ? convert(levelsOf(raster), conversion) : levelsOf(raster) };
  }

  return {
    width,
    height,
    frames,
    applied: range ? ["palette", "range", "unit"] : ["palette"],
    picture: true,
    palette,
    basis: conversion && "estimated",
    warnings: doubt ? [doubt] : [],
    read: async (index) => toData(later && (index > 0 || first.height < height) ? await later(index) : first),
    readPart: part && ((box) => part(box).then(toData)),
  };
}

/** For colours that fit no palette closely. Brightness keeps its order in a kindred palette; hue may not. */
function doubtOfOrder(nearest: PaletteName | undefined): string | undefined {
  if (!nearest) return UNKNOWN_PALETTE;
  if (BRIGHTENING.includes(nearest)) return undefined;
  return (
    `The colours fit the palette ${nearest} only loosely, so levels may be out of order. ` +
    "Compare the picture with what `convert --to png` makes of it."
  );
}

function isPlainGrey({ channels, depth, palette, transparentColour }: Raster<Samples>): boolean {
  return channels === 1 && depth === 8 && !palette && !transparentColour;
}
