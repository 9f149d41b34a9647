import { seededRandom, standardNormal, uniform } from "../../src/core/random.js";

/** A frame in °C from a formula, with sensor noise. */
export function frameOf(width, height, degreesAt, { noise = 0.05, seed = 1, unit = "celsius" } = {}) {
  const random = seededRandom(seed);
  const values = Float32Array.from(
    { length: width * height },
    (_, at) => degreesAt(at % width, Math.floor(at / width)) + noise * standardNormal(random),
  );
  return { width, height, values, unit };
}

/**
 * An animal with a warm body and limbs that cool towards their ends, on a floor whose far side is warmer than
 * the limbs' tips would be on the near side. `sign` −1 turns all of it into a cold subject.
 */
export function animalScene(seed, { width = 160, sign = 1, noise = 0.1, blur = 0.6 } = {}) {
  const random = seededRandom(seed);
  const height = 0.75 * width;
  const [slope, bow, towards] = [uniform(random, 3, 9), uniform(random, -3, 3), uniform(random, 0, 6.3)];
  const [cx, cy] = [uniform(random, 0.35, 0.65), uniform(random, 0.3, 0.45)];
  const [radius, warmth, tip] = [uniform(random, 0.07, 0.2), uniform(random, 8, 14), uniform(random, 2, 4)];
  const limbs = Array.from({ length: 5 }, (_, i) => 1.25 * i + uniform(random, 0, 0.6));
  const indexes = new Uint8Array(width * height);
  const degreesAt = (column, row) => {
    const [x, y] = [column / width - cx, row / width - cy];
    const along = x * Math.cos(towards) + y * Math.sin(towards);
    let depth = radius - Math.hypot(x, y);
    for (const angle of limbs) {
      const out = Math.max(0, Math.min(radius + 0.16, x * Math.cos(angle) + y * Math.sin(angle)));
      depth = Math.max(depth, 0.022 - Math.hypot(x - out * Math.cos(angle), y - out * Math.sin(angle)));
    }
    const cooling = Math.max(0, Math.min(1, (Math.hypot(x, y) - radius) / 0.08));
    const cover = 1 / (1 + Math.exp((-1.7 * depth * width) / blur));
    indexes[row * width + column] = depth > 0 ? 1 : 0;
    return 22 + sign * (slope * along + 2 * bow * along ** 2 + cover * (warmth + cooling * (tip - warmth)));
  };
  return { frame: frameOf(width, height, degreesAt, { noise, seed }), labels: { width, height, indexes } };
}

/** Otsu's threshold by its definition: every cut of the sorted values is tried. */
export function otsuMask({ width, height, values }, sign = 1) {
  const sorted = values.map((value) => sign * value).sort();
  const total = sorted.reduce((sum, value) => sum + value, 0);
  let [best, threshold, below] = [0, 0, 0];
  for (let count = 1; count < sorted.length; count++) {
    below += sorted[count - 1];
    const rest = sorted.length - count;
    const variance = count * rest * ((total - below) / rest - below / count) ** 2;
    if (variance > best) [best, threshold] = [variance, sorted[count - 1]];
  }
  return { width, height, indexes: Uint8Array.from(values, (value) => (sign * value > threshold ? 1 : 0)) };
}
