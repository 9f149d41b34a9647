import { sum } from "../../core/sum.js";
import type { Colours } from "../../io/raster.js";
import { PALETTE_NAMES, type PaletteName } from "../palettes.js";
import {
  type Colour,
  type ColourCurve,
  colourAt,
  distanceBetween,
  namedCurve,
  samplePlaces,
} from "./colour-curve.js";

export interface PaletteFit {
  readonly name: PaletteName;
  /** The typical distance of a pixel from the palette, in grey levels. */
  readonly misfit: number;
}

/** Black-hot has the colours of white-hot, so only the user or a colour bar can tell them apart. */
const CANDIDATES = PALETTE_NAMES.filter((name) => name !== "black-hot");
const SAMPLES = 400;
/** Text and logos are far from every palette. The cap keeps them from outvoting the scene. */
const FARTHEST = 40;
const ROUNDING = 2;
const PAPER_WHITE = 245;
const GREY_SPREAD = 6;
/** Colour on less of the picture than this, margins aside, is a mark on a grey image. */
const LEAST_COLOURED_SHARE = 0.12;

/** The distances of a colour from all candidates, by its 6 high bits a channel. A series reuses few colours. */
const distancesByColour = new Map<number, Float32Array>();
const MOST_REMEMBERED = 20_000;

/** Where the bytes of a sample of coloured pixels start, since margins and text are grey. None in a grey picture. */
export function colouredSample(picture: Colours): number[] {
  const { bytes, channels } = picture;
  const least = (at: number) => Math.min(bytes[at], bytes[at + 1], bytes[at + 2]);
  const inside = samplePlaces(picture, SAMPLES).filter(
    (at) => least(at) < PAPER_WHITE && (channels === 3 || bytes[at + 3] > 0),
  );
  const coloured = inside.filter(
    (at) => Math.max(bytes[at], bytes[at + 1], bytes[at + 2]) - least(at) > GREY_SPREAD,
  );
  return coloured.length > LEAST_COLOURED_SHARE * inside.length ? coloured : [];
}

/** The colours at the smoother half of a sample. At an edge, JPEG mixes colours that no palette has. */
export function smoothColours({ width, bytes, channels }: Colours, sample: readonly number[]): Colour[] {
  const change = (at: number, pixels: number) =>
    distanceBetween(colourAt(bytes, at), colourAt(bytes, at + channels * pixels)) || 0;
  return sample
    .map((at) => ({ at, roughness: sum([2, -2, 2 * width, -2 * width].map((pixels) => change(at, pixels))) }))
    .sort((a, b) => a.roughness - b.roughness)
    .slice(0, Math.ceil(sample.length / 2))
    .map(({ at }) => colourAt(bytes, at));
}

/** The known palette that fits a coloured sample best. */
export function findPalette({ bytes }: Colours, sample: readonly number[]): PaletteFit {
  if (sample.length === 0) return { name: "white-hot", misfit: 0 };
  const totals = new Float32Array(CANDIDATES.length);
  for (const at of sample) {
    const distances = distancesOf(bytes[at] >> 2, bytes[at + 1] >> 2, bytes[at + 2] >> 2);
    for (let i = 0; i < totals.length; i++) totals[i] += distances[i];
  }
  // Versions of one palette lie closer together than the remembered distances can tell.
  const least = Math.min(...totals);
  const colours = sample.map((at) => colourAt(bytes, at));
  return CANDIDATES.filter((_, i) => totals[i] <= least + ROUNDING * sample.length)
    .map((name) => ({ name, misfit: misfitOf(namedCurve(name), colours) }))
    .reduce((best, fit) => (fit.misfit < best.misfit ? fit : best));
}

export function misfitOf(curve: ColourCurve, colours: readonly Colour[]): number {
  return sum(colours.map((colour) => Math.min(FARTHEST, curve.nearest(colour).distance))) / colours.length;
}

function distancesOf(red: number, green: number, blue: number): Float32Array {
  const key = (red << 12) | (green << 6) | blue;
  const known = distancesByColour.get(key);
  if (known) return known;
  const colour = colourAt([4 * red + 1.5, 4 * green + 1.5, 4 * blue + 1.5], 0);
  const distances = Float32Array.from(CANDIDATES, (name) =>
    Math.min(FARTHEST, namedCurve(name).nearest(colour).distance),
  );
  if (distancesByColour.size >= MOST_REMEMBERED) distancesByColour.clear();
  distancesByColour.set(key, distances);
  return distances;
}

/** In grey levels: colours this far apart are surely two, and not one with noise. */
const UNLIKE = 22;
/** Text is always out of line. */
const MOST_STRAYS = 0.1;

/** Whether equally bright pixels have one colour. If so, brightness rises or falls all along the picture's palette. */
export function isOrderedByBrightness(colours: readonly Colour[]): boolean {
  const strays = colours.filter((colour) => {
    const asBright = colours.filter(([brightness]) => Math.abs(brightness - colour[0]) <= 4);
    return asBright.filter((other) => distanceBetween(colour, other) > UNLIKE).length > asBright.length / 4;
  });
  return strays.length <= MOST_STRAYS * colours.length;
}
