import { InputError } from "../core/input-error.js";
import type { Raster } from "../io/raster.js";
import { greyPaint, hexColor, type Paint } from "./class-colors.js";
import type { Size } from "./label-map.js";

/** A mask before its paints have class numbers. */
export interface LabelImage extends Size {
  /** Row-major. In a palette PNG, the palette index. */
  readonly codes: Uint8Array | Uint16Array;
  /** The same, from `codeRuns`. */
  readonly runs: Uint16Array;
  /** The paint of each code in use; `null` if it is transparent. */
  readonly paints: ReadonlyMap<number, Paint | null>;
  /** A `trimmed` palette has no unused entry, as when a program has packed an RGB picture. */
  readonly palette?: "trimmed" | "full";
}

export const MOST_COLORS = 20_000;

type Look = readonly [paint: Paint, alpha: number];

export function labelImageOf(raster: Raster, file?: string): LabelImage {
  const { codes, runs, looks } = raster.channels === 1 ? codeSamples(raster) : codeColors(raster, file);
  // Judged against the firmest pixel, strokes on a half-transparent layer count and their soft rims do not.
  const firmest = [...looks.values()].reduce((most, [, alpha]) => Math.max(most, alpha), 0);
  const paints = new Map<number, Paint | null>();
  for (const [code, [paint, alpha]] of looks) paints.set(code, alpha > firmest / 2 ? paint : null);
  const palette = raster.palette && (raster.palette.length > 4 * looks.size ? "full" : "trimmed");
  return {
    width: raster.width,
    height: raster.height,
    codes,
    runs,
    paints,
    palette,
  };
}

function codeSamples({ samples, depth, palette, transparentColour }: Raster) {
  const used = new Uint8Array(2 ** depth);
  const runs = codeRuns(samples);
  for (let run = 0; run < runs.length; run += 2) used[runs[run]] = 1;
  const looks = new Map<number, Look>();
  for (let code = used.indexOf(1); code >= 0; code = used.indexOf(1, code + 1)) {
    const [red = 0, green = 0, blue = 0, alpha = 255] = palette?.subarray(4 * code, 4 * code + 4) ?? [];
    const level = depth < 8 ? (code * 255) / (used.length - 1) : code;
    const grey: Look = [greyPaint(level), code === transparentColour?.[0] ? 0 : 255];
    looks.set(code, palette ? [hexColor([red, green, blue]), alpha] : grey);
  }
  return { codes: samples, runs, looks };
}

function codeColors(raster: Raster, file?: string) {
  const { samples, channels, width, height } = raster;
  const codes = new Uint16Array(width * height);
  const codeOfLook = new Map<string, number>();
  const looks = new Map<number, Look>();
  for (let pixel = 0, at = 0; pixel < codes.length; pixel++, at += channels) {
    let changed = pixel === 0;
    for (let i = at; i < at + channels && !changed; i++) changed = samples[i] !== samples[i - channels];
    if (!changed) {
      codes[pixel] = codes[pixel - 1];
      continue;
    }
    const look = lookAt(raster, at);
    const code = codeOfLook.get(`${look[0]} ${look[1]}`) ?? looks.size;
    if (code === MOST_COLORS) throw notLabels(file);
    if (code === looks.size) {
      codeOfLook.set(`${look[0]} ${look[1]}`, code);
      looks.set(code, look);
    }
    codes[pixel] = code;
  }
  return { codes, runs: codeRuns(codes), looks };
}

function lookAt({ samples, channels, depth, transparentColour }: Raster, at: number): Look {
  const step = channels < 3 ? 0 : 1;
  const [red, green, blue] = [samples[at], samples[at + step], samples[at + 2 * step]];
  const keyedOut = transparentColour?.every((sample, i) => sample === samples[at + i]);
  const alpha = keyedOut ? 0 : channels === 3 ? 1 : samples[at + channels - 1];
  if (red === green && green === blue) return [greyPaint(red), alpha];
  return [hexColor([red >> (depth - 8), green >> (depth - 8), blue >> (depth - 8)]), alpha];
}

const LONGEST_RUN = 0xffff;

/** Pairs of a code and how many pixels in a row have it. Labels are flat areas, so these are few. */
function codeRuns(codes: Uint8Array | Uint16Array): Uint16Array {
  const size = codes.BYTES_PER_ELEMENT;
  const words = new DataView(codes.buffer, codes.byteOffset, codes.byteLength);
  const [codesAWord, repeat] = [4 / size, size === 1 ? 0x01010101 : 0x00010001];
  const runs: number[] = [];
  for (let start = 0, end = 0; start < codes.length; start = end) {
    const [code, limit] = [codes[start], Math.min(codes.length, start + LONGEST_RUN)];
    const allAlike = Math.imul(code, repeat);
    while (end + codesAWord <= limit && words.getInt32(end * size, true) === allAlike) end += codesAWord;
    while (end < limit && codes[end] === code) end++;
    runs.push(code, end - start);
  }
  return new Uint16Array(runs);
}

export function notLabels(file?: string): InputError {
  return new InputError("not-labels", {
    at: { file },
    problem: "this has too many shades to be labels, and looks like a picture",
    remedy: "Save only the layer that you painted, with one flat colour a class, as a PNG.",
  });
}
