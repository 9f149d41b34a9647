import { hexColor } from "./class-colors.js";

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
