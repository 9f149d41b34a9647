import type { Colours } from "../../io/raster.js";
import type { PaletteName } from "../palettes.js";
import { luma, nearestColour } from "./nearest-colour.js";

/** Each pixel's brightness from 0 to 255, and NaN where it is transparent. */
export function brightnessLevels({ bytes, channels }: Colours): Float32Array {
  const levels = new Float32Array(bytes.length / channels);
  for (let i = 0, at = 0; i < levels.length; i++, at += channels) {
    levels[i] = luma(bytes[at], bytes[at + 1], bytes[at + 2]);
  }
  return withoutTransparent(levels, { bytes, channels });
}

const SLOT_BITS = 18;

/** A direct-mapped cache of the search, for the palette last used: colour + 1, and distance × 256 + level. */
let cache: { name: PaletteName; keys: Int32Array; answers: Uint16Array } | undefined;

/** Each pixel's place in a palette from 0 to 255, and NaN where it is transparent or over `tolerance` away. */
export function paletteLevels(
  { bytes, channels }: Colours,
  name: PaletteName,
  tolerance = Infinity,
): Float32Array {
  if (cache?.name !== name) {
    cache = { name, keys: new Int32Array(2 ** SLOT_BITS), answers: new Uint16Array(2 ** SLOT_BITS) };
  }
  const { keys, answers } = cache;
  const levels = new Float32Array(bytes.length / channels);
  for (let i = 0, at = 0; i < levels.length; i++, at += channels) {
    const key = 1 + ((bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2]);
    const slot = Math.imul(key, 0x9e3779b1) >>> (32 - SLOT_BITS);
    if (keys[slot] !== key) {
      const { level, distance } = nearestColour(name, bytes[at], bytes[at + 1], bytes[at + 2]);
      keys[slot] = key;
      answers[slot] = (Math.min(255, distance) << 8) | level;
    }
    levels[i] = answers[slot] >> 8 > tolerance ? Number.NaN : answers[slot] & 255;
  }
  return withoutTransparent(levels, { bytes, channels });
}

/** In place. */
function withoutTransparent(
  levels: Float32Array,
  { bytes, channels }: Pick<Colours, "bytes" | "channels">,
): Float32Array {
  if (channels === 3) return levels;
  for (let i = 0; i < levels.length; i++) if (bytes[4 * i + 3] === 0) levels[i] = Number.NaN;
  return levels;
}
