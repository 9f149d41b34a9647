import type { Colours } from "../../io/raster.js";
import { type PaletteName, palettes } from "../palettes.js";

/** Brightness and two weighted colour differences. Distances between these are in grey levels. */
export type Colour = readonly [brightness: number, redness: number, blueness: number];

/** JPEG blurs hue and keeps brightness, so an error of hue counts for less. */
const CHROMA_WEIGHT = 0.45;
/** Where brightness orders a palette, hue counts for this much less again. It only settles flat stretches. */
const PALED = 0.25;
/** In grey levels, over an eighth of a palette. */
const LEAST_RISE = 8;
/** In grey levels. A colour this near to the palette has not been mixed with another. */
const ON_PALETTE = 3;
const SLOT_BITS = 16;

/** Rec. 601 brightness from 0 to 255, which is what JPEG keeps at full resolution. */
export function luma(red: number, green: number, blue: number): number {
  return (299 * red + 587 * green + 114 * blue) / 1000;
}

/** The colour whose red, green and blue bytes start at `at`. */
export function colourAt(bytes: ArrayLike<number>, at: number): Colour {
  const brightness = luma(bytes[at], bytes[at + 1], bytes[at + 2]);
  return [brightness, CHROMA_WEIGHT * (bytes[at] - brightness), CHROMA_WEIGHT * (bytes[at + 2] - brightness)];
}

export function distanceBetween(a: Colour, b: Colour): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

/** A palette as a path of 256 colours from cold to hot, which remembers the colours that it was asked about. */
export interface ColourCurve {
  readonly colours: readonly Colour[];
  /** True if it grows brighter all the way, so that brightness alone orders its colours. */
  readonly isBrightening: boolean;
  /** The nearest level, and its distance. A `guess` that is near saves time. */
  nearest(colour: Colour, guess?: number): { level: number; distance: number };
  /** The same for every pixel, with distances cut to whole numbers up to 255. */
  match(picture: Colours): { levels: Float32Array; distances: Uint8Array };
}

/** Gives the function that finds the nearest of a path's 256 colours. */
function searchAlong(colours: readonly Colour[]): ColourCurve["nearest"] {
  const points = Float32Array.from(colours.flat());
  // How far along the path each level lies, and for each whole distance the first level that lies as far.
  const along = new Float32Array(256);
  const levelAt: number[] = [0];
  for (let level = 1; level < 256; level++) {
    along[level] = along[level - 1] + distanceBetween(colours[level], colours[level - 1]);
    while (levelAt.length <= along[level]) levelAt.push(level);
  }

  return (colour, guess = 0) => {
    const distanceAt = (at: number) =>
      Math.sqrt(
        (points[at] - colour[0]) ** 2 + (points[at + 1] - colour[1]) ** 2 + (points[at + 2] - colour[2]) ** 2,
      );
    let best = guess;
    let least = distanceAt(3 * guess);
    for (let level = 0; level < 256; ) {
      const distance = distanceAt(3 * level);
      if (distance < least || (distance === least && level < best)) {
        best = level;
        least = distance;
      }
      // To come as near as the best, the path has to go on by at least the difference.
      const goal = Math.floor(along[level] + distance - least - 0.01);
      level = goal >= levelAt.length ? 256 : Math.max(level + 1, levelAt[Math.max(0, goal)]);
    }
    return { level: best, distance: least };
  };
}

/** A curve that serves one picture is `rough`: it passes over two bits of red and blue, and so meets fewer colours. */
export function colourCurve(colours: readonly Colour[], rough = false): ColourCurve {
  const nearest = searchAlong(colours);
  const isBrightening = colours.slice(32).every(([brightness], i) => brightness - colours[i][0] > LEAST_RISE);
  // At an edge, compression mixes hues: yellow beside purple turns pale, which would read as hotter than either.
  const paled = ([brightness, red, blue]: Colour): Colour => [brightness, PALED * red, PALED * blue];
  const byBrightness = isBrightening ? searchAlong(colours.map(paled)) : undefined;

  /** A direct-mapped cache: colour + 1, and distance × 256 + level. */
  let cache: { keys: Int32Array; answers: Uint16Array } | undefined;

  function match({ bytes, channels }: Colours) {
    cache ??= { keys: new Int32Array(2 ** SLOT_BITS), answers: new Uint16Array(2 ** SLOT_BITS) };
    const { keys, answers } = cache;
    const levels = new Float32Array(bytes.length / channels);
    const distances = new Uint8Array(levels.length);
    for (let i = 0, at = 0, last = 0; i < levels.length; i++, at += channels) {
      const key =
        1 + (((bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2]) & (rough ? 0xfcfffc : 0xffffff));
      const slot = Math.imul(key, 0x9e3779b1) >>> (32 - SLOT_BITS);
      if (keys[slot] !== key) {
        const colour = colourAt(bytes, at);
        const { level: closest, distance } = nearest(colour, last);
        const level =
          byBrightness && distance > ON_PALETTE ? byBrightness(paled(colour), closest).level : closest;
        keys[slot] = key;
        answers[slot] = (Math.min(255, distance) << 8) | level;
      }
      last = answers[slot] & 255;
      levels[i] = last;
      distances[i] = answers[slot] >> 8;
    }
    return { levels, distances };
  }
  return { colours, isBrightening, nearest, match };
}

const namedCurves = new Map<PaletteName, ColourCurve>();

export function namedCurve(name: PaletteName): ColourCurve {
  const curve =
    namedCurves.get(name) ??
    colourCurve(Array.from({ length: 256 }, (_, i) => colourAt(palettes[name], 3 * i)));
  namedCurves.set(name, curve);
  return curve;
}

/** Where the bytes of evenly spread pixels start. Steps of the golden ratio cover a picture of any width. */
export function samplePlaces(
  { bytes, channels }: Pick<Colours, "bytes"> & { channels: number },
  count: number,
): number[] {
  return Array.from(
    { length: count },
    (_, sample) => channels * Math.floor(((sample * 0.6180339887498949) % 1) * (bytes.length / channels)),
  );
}
