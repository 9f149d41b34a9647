import { fromBase64 } from "../../core/base64.js";
import { decodePng } from "../../io/codecs/index.js";
import type { Canvas } from "./canvas.js";
import glyphs from "./glyphs.json";

export const LINE_HEIGHT: number = glyphs.cell;

/** A square of `glyphs.cell` pixels for each character, from 0 (paper) to 15 (ink). */
let coverage: ArrayLike<number> | undefined;

const glyphsOf = (text: string) =>
  Array.from(text.normalize(), (character) => glyphs.characters.indexOf(character));
const advanceOf = (glyph: number) => Number.parseInt(glyphs.advances[glyph], 36);

export function canWrite(text: string): boolean {
  return !glyphsOf(text).includes(-1);
}

export function textWidth(text: string): number {
  return glyphsOf(text).reduce((width, glyph) => width + advanceOf(glyph), 0);
}

export function shortenToFit(text: string, width: number): string {
  if (textWidth(text) <= width) return text;
  let kept = text.slice(0, width / 3);
  while (kept && textWidth(`${kept}…`) > width) kept = kept.slice(0, -1);
  return `${kept}…`;
}

/** Writes on blank paper, with the top left of the line at (x, y). */
export function drawText(canvas: Canvas, text: string, x: number, y: number): void {
  const { cell, margin } = glyphs;
  coverage ??= decodePng(fromBase64(glyphs.coverage)).samples;
  let left = x - margin;
  for (const glyph of glyphsOf(text)) {
    for (let row = 0; row < cell; row++) {
      for (let column = 0; column < cell; column++) {
        const at = (y + row) * canvas.width + left + column;
        const shade = coverage[(glyph * cell + row) * cell + column];
        if (shade > canvas.indexes[at]) canvas.indexes[at] = shade;
      }
    }
    left += advanceOf(glyph);
  }
}
