import type { Frame } from "../../thermal/frame.js";
import { noiseLimit, sampleNoise } from "./noise.js";

/** No camera is this noisy: such a frame holds a fine pattern. */
const MOST_NOISE_DEGREES = 1;
const BLOCK = 4;

/**
 * Whether a frame holds nothing but noise: no pixel, and no 4 × 4 block, stands out from the mean.
 * A sample settles most frames; only a nearly even one is read in full.
 */
export function isFeatureless(frame: Frame): boolean {
  const noise = sampleNoise(frame);
  if (frame.unit === "celsius" && noise.sd > MOST_NOISE_DEGREES) return false;
  const blockLimit = noiseLimit(noise, BLOCK * BLOCK);
  if (noise.spread > noise.sd + blockLimit) return false;
  return staysWithin(frame, noise.mean, noiseLimit(noise), blockLimit);
}

function staysWithin({ values, width, height }: Frame, mean: number, pixelLimit: number, blockLimit: number) {
  const sums = new Float64Array(Math.ceil(width / BLOCK));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const deviation = values[y * width + x] - mean;
      if (Math.abs(deviation) <= pixelLimit) sums[(x / BLOCK) | 0] += deviation;
      else if (Number.isFinite(deviation)) return false;
    }
    if ((y + 1) % BLOCK > 0 && y + 1 < height) continue;
    if (sums.some((sum) => Math.abs(sum) > BLOCK * BLOCK * blockLimit)) return false;
    sums.fill(0);
  }
  return true;
}
