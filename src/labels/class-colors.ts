import { UNLABELLED } from "./label-map.js";

export type Rgb = readonly [red: number, green: number, blue: number];

/** Black, then hues that the iron palette lacks, so that the first classes stand out on a thermal image. */
const FIRST_COLORS = [
  0x000000, 0x19e3b1, 0x4d9dff, 0xb8f02c, 0xff6ec0, 0xffb224, 0xb195ff, 0xff5c42, 0x93ecff, 0x2fae55,
  0xdcc9a2,
];

/** The colour of a class in masks, overlays and the studio. Masks are recognised by it, so it must not change. */
export function classRgb(index: number): Rgb {
  const color = FIRST_COLORS[index];
  if (color !== undefined) return [color >> 16, (color >> 8) & 255, color & 255];
  // Steps that are prime to their ranges give every index a colour of its own, and none is dark.
  return [64 + ((index * 89) % 191), 64 + ((index * 53) % 181), 64 + ((index * 131) % 179)];
}

/** `classRgb` as `#rrggbb`. */
export function classColor(index: number): string {
  return hexColor(classRgb(index));
}

export function hexColor([red, green, blue]: Rgb): string {
  return `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}`;
}

let classesByColor: Map<string, number> | undefined;

/** The class above 0 that has exactly this colour, if any. */
export function classOfColor(color: string): number | undefined {
  classesByColor ??= new Map(Array.from({ length: UNLABELLED - 1 }, (_, i) => [classColor(i + 1), i + 1]));
  return classesByColor.get(color);
}

/** What a label file holds at a pixel, in one spelling for every PNG form: `#rrggbb`, or `value=N` past 8 bits. */
export type Paint = string;

export const BLACK: Paint = "#000000";
export const WHITE: Paint = "#ffffff";

export function greyPaint(level: number): Paint {
  if (level <= 255) return hexColor([level, level, level]);
  // Widening to 16 bits repeats the byte.
  return level % 257 === 0 && level > 257 * 31 ? greyPaint(level / 257) : `value=${level}`;
}

/** The level of a paint that is a grey. */
export function greyLevel(paint: Paint): number | undefined {
  if (!paint.startsWith("#")) return Number(paint.slice("value=".length));
  const [red, green, blue] = channelsOf(paint);
  return red === green && green === blue ? red : undefined;
}

/** Red, green and blue from 0 to 255. */
export function channelsOf(paint: Paint): number[] {
  if (!paint.startsWith("#")) return new Array(3).fill((greyLevel(paint) ?? 0) / 257);
  return [1, 3, 5].map((at) => Number.parseInt(paint.slice(at, at + 2), 16));
}
