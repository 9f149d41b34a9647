import { classRgb, hexColor, type Rgb } from "../../../labels/class-colors.js";

/** In a mask class 0 is black, which would not show on this page. */
const CLASS_ZERO: Rgb = [203, 213, 225];

export function inkRgb(index: number): Rgb {
  return index === 0 ? CLASS_ZERO : classRgb(index);
}

export function classCss(index: number): string {
  return hexColor(inkRgb(index));
}
