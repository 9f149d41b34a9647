import { encodePng } from "../../io/codecs/index.js";
import { classRgb, type Rgb } from "../../labels/index.js";

/** A picture of palette indexes, which encodes three times as fast as one in RGB. */
export interface Canvas {
  readonly width: number;
  readonly height: number;
  /** Row-major. */
  readonly indexes: Uint8Array;
  /** RGBA for each index. */
  readonly palette: Uint8Array;
}

/** The palette starts with the shades from paper to ink that smooth text needs. */
export const PAPER = 0;
export const INK = 15;
export const NO_VALUE = 16;
/** The indexes from here on are for the thermal palette and the classes. */
export const FIRST_FREE = 17;
/** The palette ends with this many class colours. Further classes are outlined in ink. */
export const CLASS_COLORS = 47;

const PAPER_COLOR: Rgb = [20, 23, 30];
const INK_COLOR: Rgb = [236, 239, 244];
const NO_VALUE_COLOR: Rgb = [104, 122, 118];

export function createCanvas(width: number, height: number): Canvas {
  const canvas = { width, height, indexes: new Uint8Array(width * height), palette: new Uint8Array(4 * 256) };
  canvas.palette.fill(255);
  for (let shade = PAPER; shade <= INK; shade++) {
    // Light text on a dark ground looks thin unless partly covered pixels are lifted.
    const share = (shade / INK) ** 0.75;
    setColor(
      canvas,
      shade,
      PAPER_COLOR.map((paper, i) => paper + share * (INK_COLOR[i] - paper)),
    );
  }
  setColor(canvas, NO_VALUE, NO_VALUE_COLOR);
  return canvas;
}

export function setColor(canvas: Canvas, index: number, rgb: ArrayLike<number>): void {
  canvas.palette.set(rgb, 4 * index);
}

/** The index that draws a class. Class 0 is black in a mask, which would not show. */
export function inkOf(canvas: Canvas, classIndex: number): number {
  if (classIndex === 0 || classIndex > CLASS_COLORS) return INK;
  setColor(canvas, 256 - classIndex, classRgb(classIndex));
  return 256 - classIndex;
}

export function fillRectangle(
  canvas: Canvas,
  x: number,
  y: number,
  width: number,
  height: number,
  index: number,
): void {
  for (let row = y; row < y + height; row++) {
    canvas.indexes.fill(index, row * canvas.width + x, row * canvas.width + x + width);
  }
}

export function encodeCanvas({ width, height, indexes, palette }: Canvas): Uint8Array {
  return encodePng({ width, height, channels: 1, samples: indexes, palette });
}
