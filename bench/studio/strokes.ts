// Simulated strokes: straight lines that a program draws inside the true classes.
import type { Page } from "playwright-core";
import type { Random } from "../../src/core/random.js";
import type { LabelMap } from "../../src/labels/label-map.js";
import { drawStroke, type Point, settled } from "./drive.js";

const TRIES = 3000;

/** Of many random lines that keep clear of the class's edge, the one that crosses most `wanted` pixels. */
export function strokeInside(
  { width, height, indexes }: LabelMap,
  index: number,
  random: Random,
  wanted = (_pixel: number) => true,
): { points: Point[]; crossed: number } {
  const pixelAt = (x: number, y: number) => Math.floor(y) * width + Math.floor(x);
  const offsets = [-width / 130, 0, width / 130];
  const isInside = (x: number, y: number) =>
    offsets.every(
      (dx) =>
        x + dx >= 0 && x + dx < width && offsets.every((dy) => indexes[pixelAt(x + dx, y + dy)] === index),
    );
  let best = { points: [] as Point[], crossed: 0 };
  for (let count = 0; count < TRIES; count++) {
    const [x, y, angle] = [random() * width, random() * height, random() * 2 * Math.PI];
    const along = (length: number): Point => [x + length * Math.cos(angle), y + length * Math.sin(angle)];
    for (let length = 0, crossed = 0; length < width / 4 && isInside(...along(length)); length++) {
      if (wanted(pixelAt(...along(length)))) crossed++;
      if (crossed > best.crossed) best = { points: [along(0), along(length)], crossed };
    }
  }
  return best;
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
    await drawStroke(page, strokeInside(truth, index, random).points);
  }
  await settled(page);
}

/** Does what the page's hint says: one stroke where the mask of two classes is most wrong. Needs the fill view. */
export async function paintCorrection(page: Page, truth: LabelMap, random: Random): Promise<void> {
  await settled(page);
  const shown = await page.locator("canvas.mask").evaluate((canvas: HTMLCanvasElement) => {
    const colours = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data;
    return Array.from(new Uint32Array(colours?.buffer ?? new ArrayBuffer(0)), Math.sign).join("");
  });
  const strokes = [0, 1].map((index) =>
    strokeInside(truth, index, random, (pixel) => Number(shown[pixel]) !== index),
  );
  const index = Number(strokes[1].crossed > strokes[0].crossed);
  if (strokes[index].crossed === 0) return;
  await page.keyboard.press(String(index));
  await drawStroke(page, strokes[index].points);
  await settled(page);
}
