import { seededRandom, standardNormal } from "../../src/core/random.js";
import { scoreMasks } from "../../src/labels/index.js";
import { segmentFrame } from "../../src/segment/segment-frame.js";
import { LIVE } from "../../src/segment/training/effort.js";
import { trainWithEffort } from "../../src/segment/training/train.js";

/** A noisy frame in °C, where `paint(x, y)` gives each pixel's degrees above 20 and its class. */
export function paintScene(width, height, seed, paint) {
  const random = seededRandom(seed);
  const pixels = Array.from({ length: width * height }, (_, i) => paint(i % width, Math.floor(i / width)));
  const values = Float32Array.from(pixels, ([warmth]) => 20 + warmth + 0.1 * standardNormal(random));
  return {
    frame: { width, height, values, unit: "celsius" },
    labels: { width, height, indexes: Uint8Array.from(pixels, ([, index]) => index) },
  };
}

/** Two equally warm discs side by side, which only their side tells apart. */
export function pairScene(seed, { width = 64, height = 48, left = 1, right = 2 } = {}) {
  const random = seededRandom(seed);
  const [centreX, centreY] = [width * (0.45 + 0.1 * random()), height * (0.35 + 0.3 * random())];
  return paintScene(width, height, seed, (x, y) => {
    const inside = Math.hypot(Math.abs(x - centreX) - 0.22 * width, y - centreY) < 0.13 * width;
    return inside ? [10, x < centreX ? left : right] : [(3 * y) / height, 0];
  });
}

/** A target of 3 × 3 pixels on a slope. */
export function spotScene(seed) {
  return paintScene(200, 150, seed, (x, y) => {
    const inside = Math.abs(x - 20 - ((37 * seed) % 160)) <= 1 && Math.abs(y - 20 - ((53 * seed) % 110)) <= 1;
    return [x / 40 + (inside ? 3 : 0), Number(inside)];
  });
}

export const several = (count, first, make) => Array.from({ length: count }, (_, i) => make(first + i));

export function iouOn(model, examples) {
  return scoreMasks(examples.map(({ frame, labels }) => ({ mask: segmentFrame(model, frame).mask, labels })))
    .iou;
}

/** All of training, with little effort. Small frames get about a quarter of the steps. */
export function trainBriefly(examples, options = {}, networkSteps = 700) {
  const cascade = { folds: 3, pixels: 60_000, rows: 2_000 };
  return trainWithEffort(examples, options, {
    ...LIVE,
    cascade,
    networkSteps,
    mostNetworkSteps: networkSteps,
    mostNetworks: 1,
  });
}
