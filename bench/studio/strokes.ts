import type { Page } from "playwright-core";
import type { Random } from "../../src/core/random.js";
import type { LabelMap } from "../../src/labels/label-map.js";
import { drawStroke, type Point, settled } from "./drive.js";

/** A simulated stroke: the longest of many random straight lines that keep `margin` pixels inside a class. */
export function strokeInside(truth: LabelMap, index: number, margin: number, random: Random): Point[] {
  const { width, height, indexes } = truth;
  const isClass = (x: number, y: number) =>
    x >= 0 && x < width && indexes[Math.floor(y) * width + Math.floor(x)] === index;
  const isInside = (x: number, y: number) =>
    [-margin, 0, margin].every((dx) => [-margin, 0, margin].every((dy) => isClass(x + dx, y + dy)));
  let longest: Point[] = [];
  for (let tries = 0, found = 0, most = 0; tries < 10_000 && found < 6; tries++) {
    const [x, y, angle] = [random() * width, random() * height, random() * 2 * Math.PI];
    const along = (length: number): Point => [x + length * Math.cos(angle), y + length * Math.sin(angle)];
    if (!isInside(x, y)) continue;
    found++;
    let length = 0;
    while (length < width / 2 && isInside(...along(length + 1))) length++;
    if (length >= most) [most, longest] = [length, [along(0), along(length)]];
  }
  return longest;
}

/** Paints a stroke of each listed class on the frame that is open, and waits for the mask. */
export async function paintFromTruth(
  page: Page,
  truth: LabelMap,
  classes: readonly number[],
  random: Random,
): Promise<void> {
  await settled(page);
  for (const index of classes) {
    await page.keyboard.press(String(index));
    await drawStroke(page, strokeInside(truth, index, truth.width / 80, random));
  }
  await settled(page);
}
