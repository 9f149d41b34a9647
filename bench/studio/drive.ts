// Works the studio as a user would. The benchmark, the browser tests and the README's picture share this.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Page } from "playwright-core";
import { COMMAND } from "../harness.js";

export type Point = readonly [x: number, y: number];

export interface RunningStudio {
  readonly address: string;
  kill(): Promise<unknown>;
}

/** Starts the built command, and waits for its address. */
export async function launchStudio(
  words: readonly string[],
  options: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<RunningStudio> {
  const child = spawn(process.execPath, [COMMAND, "studio", ...words], options);
  const closed = once(child, "close");
  const failed = child.stderr.toArray().then((chunks) => Promise.reject(new Error(chunks.join(""))));
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  return {
    address,
    kill() {
      child.kill("SIGKILL");
      return closed;
    },
  };
}

/** Waits until the frame can be painted on, and its mask is that of all strokes so far. */
export async function settled(page: Page): Promise<void> {
  await page.locator('.stage[aria-busy="false"][style*="crosshair"]').waitFor();
}

/** Gives the function that finds a point of the frame, in its own pixels, on the screen. */
export async function screenPoints(page: Page): Promise<(point: Point) => [number, number]> {
  const { left, top, scale } = await page.locator("canvas.thermal").evaluate((canvas: HTMLCanvasElement) => {
    const { left, top, width } = canvas.getBoundingClientRect();
    return { left, top, scale: width / canvas.width };
  });
  return ([x, y]) => [left + scale * x, top + scale * y];
}

export async function drawStroke(page: Page, [first, ...rest]: readonly Point[], steps = 4): Promise<void> {
  await page.bringToFront();
  const onScreen = await screenPoints(page);
  await page.mouse.move(...onScreen(first));
  await page.mouse.down();
  for (const point of rest) await page.mouse.move(...onScreen(point), { steps });
  await page.mouse.up();
}
