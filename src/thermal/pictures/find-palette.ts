import type { Colours } from "../../io/raster.js";
import { PALETTE_NAMES, type PaletteName } from "../palettes.js";
import { nearestColour } from "./nearest-colour.js";

export interface PaletteFit {
  readonly name: PaletteName;
  /** The typical distance of a pixel from the palette, in grey levels. */
  readonly misfit: number;
}

/** Black-hot has the colours of white-hot, so only the user can tell them apart. */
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

/** The palette that fits a sample of the pixels best. Grey pixels have no vote: margins and text are grey. */
export function findPalette({ bytes, channels }: Colours): PaletteFit {
  const totals = new Float32Array(CANDIDATES.length);
  const coloured: number[][] = [];
  let margin = 0;
  for (let sample = 0; sample < SAMPLES; sample++) {
    // Steps of the golden ratio cover the picture evenly, whatever its width.
    const at = channels * Math.floor(((sample * 0.6180339887498949) % 1) * (bytes.length / channels));
    const [red, green, blue] = [bytes[at], bytes[at + 1], bytes[at + 2]];
    const isMargin = (channels === 4 && bytes[at + 3] === 0) || Math.min(red, green, blue) >= PAPER_WHITE;
    if (isMargin) margin++;
    if (isMargin || Math.max(red, green, blue) - Math.min(red, green, blue) <= GREY_SPREAD) continue;
    const distances = distancesOf(red >> 2, green >> 2, blue >> 2);
    for (let i = 0; i < totals.length; i++) totals[i] += distances[i];
    coloured.push([red, green, blue]);
  }
  if (coloured.length <= LEAST_COLOURED_SHARE * (SAMPLES - margin)) return { name: "white-hot", misfit: 0 };
  // Versions of one palette lie closer together than the remembered distances can tell.
  const least = Math.min(...totals);
  return CANDIDATES.filter((_, i) => totals[i] <= least + ROUNDING * coloured.length)
    .map((name) => ({ name, misfit: exactMisfit(name, coloured) }))
    .reduce((best, fit) => (fit.misfit < best.misfit ? fit : best));
}

function exactMisfit(name: PaletteName, colours: readonly number[][]): number {
  const distances = colours.map(([red, green, blue]) => nearestColour(name, red, green, blue).distance);
  return distances.reduce((sum, distance) => sum + Math.min(FARTHEST, distance), 0) / colours.length;
}

function distancesOf(red: number, green: number, blue: number): Float32Array {
  const key = (red << 12) | (green << 6) | blue;
  const known = distancesByColour.get(key);
  if (known) return known;
  const distances = Float32Array.from(CANDIDATES, (name) =>
    Math.min(FARTHEST, nearestColour(name, 4 * red + 1.5, 4 * green + 1.5, 4 * blue + 1.5).distance),
  );
  if (distancesByColour.size >= MOST_REMEMBERED) distancesByColour.clear();
  distancesByColour.set(key, distances);
  return distances;
}
