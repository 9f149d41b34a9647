/** Draws uniformly from [0, 1). */
export type Random = () => number;

/**
 * A counter that steps by 2³²/φ, scrambled by MurmurHash3's finaliser. It uses only 32-bit integer
 * arithmetic, so a seed gives the same numbers in every engine.
 */
export function seededRandom(seed: number): Random {
  let counter = scramble(seed);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    return scramble(counter) / 2 ** 32;
  };
}

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

export function uniform(random: Random, low: number, high: number): number {
  return low + (high - low) * random();
}

/** Box and Muller's transform. 1 − u keeps the logarithm away from 0. */
export function standardNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** 0 … count − 1 in a random order (Fisher and Yates). */
export function shuffledIndexes(count: number, random: Random): Int32Array {
  const order = new Int32Array(count);
  for (let i = 0; i < count; i++) {
    const j = Math.floor(random() * (i + 1));
    order[i] = order[j];
    order[j] = i;
  }
  return order;
}
