import type { PaletteName } from "../palettes.js";
import { luma, nearestColour } from "./nearest-colour.js";

/** Each pixel's brightness from 0 to 255, and NaN where it is transparent. */
export function brightnessLevels(rgba: Uint8Array): Float32Array {
  const levels = new Float32Array(rgba.length / 4);
  for (let i = 0, at = 0; i < levels.length; i++, at += 4) {
    levels[i] = rgba[at + 3] === 0 ? Number.NaN : luma(rgba[at], rgba[at + 1], rgba[at + 2]);
  }
  return levels;
}

const SLOT_BITS = 18;

/** A direct-mapped cache of the search, for the palette last used: colour + 1, and distance × 256 + level. */
let cache: { name: PaletteName; keys: Int32Array; answers: Uint16Array } | undefined;

/** Each pixel's place in a palette from 0 to 255, and NaN where it is transparent or over `tolerance` away. */
export function paletteLevels(rgba: Uint8Array, name: PaletteName, tolerance = Infinity): Float32Array {
  if (cache?.name !== name) {
    cache = { name, keys: new Int32Array(2 ** SLOT_BITS), answers: new Uint16Array(2 ** SLOT_BITS) };
  }
  const { keys, answers } = cache;
  const levels = new Float32Array(rgba.length / 4);
  for (let i = 0, at = 0; i < levels.length; i++, at += 4) {
    const key = 1 + ((rgba[at] << 16) | (rgba[at + 1] << 8) | rgba[at + 2]);
    const slot = Math.imul(key, 0x9e3779b1) >>> (32 - SLOT_BITS);
    if (keys[slot] !== key) {
      const { level, distance } = nearestColour(name, rgba[at], rgba[at + 1], rgba[at + 2]);
      keys[slot] = key;
      answers[slot] = (Math.min(255, distance) << 8) | level;
    }
    levels[i] = rgba[at + 3] === 0 || answers[slot] >> 8 > tolerance ? Number.NaN : answers[slot] & 255;
  }
  return levels;
}
