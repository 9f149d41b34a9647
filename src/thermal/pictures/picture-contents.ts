import { InputError } from "../../core/input-error.js";
import { type Box, type Colours, coloursOf, type Raster, type Samples } from "../../io/raster.js";
import type { Contents, RasterSource } from "../format.js";
import type { PaletteName } from "../palettes.js";
import type { ReadOptions } from "../read-options.js";
import { convert, scaledConversion, TO_CELSIUS } from "../units.js";
import { findColourBars } from "./colour-bar.js";
import { type ColourCurve, colourCurve, luma, namedCurve } from "./colour-curve.js";
import {
  colouredSample,
  findPalette,
  isOrderedByBrightness,
  misfitOf,
  smoothColours,
} from "./find-palette.js";
import { findGraphics } from "./graphics.js";

/** How a picture's colours become levels from 0 to 255. */
interface Scale {
  /** A palette's name, or `colour-bar`. */
  readonly name: string;
  /** The level is the place on this curve. Without one, it is the brightness. */
  readonly curve?: ColourCurve;
  readonly bar?: { readonly box: Box; readonly curve: ColourCurve };
}

/** Every maker has a version of these. */
const IRONS: readonly PaletteName[] = ["iron", "iron-muted", "ironbow", "inferno"];

// Distances from a palette, in grey levels. JPEG noise is about 3, and makers' versions of iron differ by 10.
// A part of one rainbow can lie within 7 of another that runs the other way, so those have to fit exactly.
const [EXACT_FIT, CLOSE_FIT, LOOSE_FIT] = [4.5, 8, 16];
/** From a bar, where a part of the picture may be a visible photo. */
const BAR_FIT = 28;

/** Turns pictures back into ordered levels, or with `range` into estimated degrees. The first sets the palette. */
export function pictureContents(source: RasterSource, options: ReadOptions): Contents {
  const { width, height, frames, first, raster, part } = source;
  const { range, unit = "celsius", palette } = options;
  const isWhole = first.height === height;
  const scale = scaleOf(first, isWhole ? findBar(first) : undefined, options);
  const conversion =
    range && unit !== "relative"
      ? scaledConversion((range[1] - range[0]) / 255, range[0], TO_CELSIUS[unit])
      : undefined;

  function toData(picture: Raster<Samples>) {
    // A camera that equalises its picture redraws the bar for every frame.
    const bar = picture !== first && scale.bar && !palette ? findBar(picture) : undefined;
    const levels = levelsOf(picture, bar ? scaleOf(picture, bar, options) : scale, conversion !== undefined);
    return { values: conversion ? convert(levels, conversion) : levels };
  }

  return {
    ...{ width, height, frames, picture: true, palette: scale.name, basis: conversion && "estimated" },
    applied: conversion ? ["palette", "range", "unit"] : ["palette"],
    read: async (index) => toData(raster && (index > 0 || !isWhole) ? await raster(index) : first),
    readPart: scale.bar || !part ? undefined : (box) => part(box).then(toData),
  };
}

/** Of the strips that look like a colour bar, the one that has the scene's colours. */
function findBar(raster: Raster<Samples>): Scale["bar"] {
  const { width, height, samples } = raster;
  const picture = isPlainGrey(raster)
    ? { width, height, channels: 1, bytes: samples as Uint8Array }
    : coloursOf(raster);
  const bars = findColourBars(picture);
  if (bars.length === 0) return undefined;
  const whole = coloursOf(raster);
  const sample = colouredSample(whole);
  const fits = bars.flatMap(({ box, colours }) => {
    const outside = sample.filter(
      (at) => !isWithin(box, (at / whole.channels) % width, Math.floor(at / whole.channels / width)),
    );
    const curve = colourCurve(colours, true);
    const misfit = misfitOf(
      curve,
      outside.length > 0 ? smoothColours(whole, outside) : namedCurve("white-hot").colours,
    );
    return misfit <= (outside.length > 0 ? BAR_FIT : CLOSE_FIT) ? [{ box, curve, misfit }] : [];
  });
  // The longest of those that fit about equally well.
  const best = Math.min(...fits.map(({ misfit }) => misfit));
  return fits.find(({ misfit }) => misfit <= best + 1);
}

function isWithin({ left, top, width, height }: Box, x: number, y: number): boolean {
  return x >= left && x < left + width && y >= top && y < top + height;
}

function scaleOf(raster: Raster<Samples>, bar: Scale["bar"], { palette, range }: ReadOptions): Scale {
  const named = (name: PaletteName): Scale => {
    // Brightness gives every frame of a series the same levels, even if a dim one fits another such palette better.
    const byBrightness = name === "white-hot" || (namedCurve(name).isBrightening && !range);
    return { name, curve: byBrightness ? undefined : namedCurve(name), bar };
  };
  if (palette) return named(palette);
  if (bar) return { name: "colour-bar", curve: bar.curve, bar };
  if (isPlainGrey(raster)) return named("white-hot");

  const picture = coloursOf(raster);
  const sample = colouredSample(picture);
  const { name, misfit } = findPalette(picture, sample);
  if (misfit <= (namedCurve(name).isBrightening ? CLOSE_FIT : EXACT_FIT)) return named(name);
  // Before the picture is refused, it is judged without the colours that JPEG mixes at edges.
  const colours = smoothColours(picture, sample);
  if (misfitOf(namedCurve(name), colours) <= EXACT_FIT) return named(name);
  if (!range && IRONS.includes(name) && misfit <= LOOSE_FIT && isOrderedByBrightness(colours))
    return named(name);
  throw new InputError("not-thermal", {
    problem: `it has no colour bar, and its colours fit no known palette closely enough to ${range ? "give degrees" : "be put in order"}`,
    remedy:
      `If it is a thermal image, name its palette; the nearest is \`palette: ${name}\`. ` +
      "With `palette: white-hot`, brightness is read.",
  });
}

/** NaN where a pixel is transparent. Graphics are left out too, if there is a bar or the levels become degrees. */
function levelsOf(raster: Raster<Samples>, { curve, bar }: Scale, forDegrees: boolean): Float32Array {
  if (isPlainGrey(raster) && !curve && !bar) return new Float32Array(raster.samples);
  const picture = coloursOf(raster);
  const matched = curve?.match(picture);
  const levels = matched?.levels ?? brightnessOf(picture);
  const drawn = bar?.curve ?? (forDegrees ? curve : undefined);
  const { distances } = (drawn === curve ? matched : drawn?.match(picture)) ?? {};
  const graphics = drawn && distances && findGraphics(picture, distances, drawn.colours, bar?.box);
  for (let i = 0; graphics && i < levels.length; i++) if (graphics[i]) levels[i] = Number.NaN;
  for (let i = 0; picture.channels === 4 && i < levels.length; i++)
    if (picture.bytes[4 * i + 3] === 0) levels[i] = Number.NaN;
  return levels;
}

function brightnessOf({ bytes, channels }: Colours): Float32Array {
  const levels = new Float32Array(bytes.length / channels);
  for (let i = 0, at = 0; i < levels.length; i++, at += channels)
    levels[i] = luma(bytes[at], bytes[at + 1], bytes[at + 2]);
  return levels;
}

function isPlainGrey({ channels, depth, palette, transparentColour }: Raster<Samples>): boolean {
  return channels === 1 && depth === 8 && !palette && !transparentColour;
}
