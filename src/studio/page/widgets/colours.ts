import { classRgb, hexColor, type Rgb } from "../../../labels/class-colors.js";
import { hasBackground } from "../state/folder.js";

/** Strokes of background must show on any palette, though a mask leaves it dark. */
const BACKGROUND_STROKE: Rgb = [203, 213, 225];

export function inkRgb(index: number): Rgb {
  return index === 0 && hasBackground.value ? BACKGROUND_STROKE : classRgb(index);
}

export function classCss(index: number): string {
  return hexColor(inkRgb(index));
}
