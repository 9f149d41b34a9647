import type { Ranking } from "./order-statistics.js";

const BUCKETS = 2 ** 16;

/**
 * Exact ranks among more values than memory holds, by radix selection on their bits. The first pass counts them by
 * their upper 16 bits. The second counts the lower 16, only in the buckets that hold a rank of interest.
 */
export class LargeRanking implements Ranking {
  readonly #counts = new Float64Array(BUCKETS);
  readonly #sums = new Float64Array(BUCKETS);
  readonly #details: (Float64Array | undefined)[] = new Array(BUCKETS).fill(undefined);

  firstPass(values: Float32Array): void {
    const bits = bitsOf(values);
    for (let i = 0; i < values.length; i++) {
      const bucket = sortKey(bits[i]) >>> 16;
      this.#counts[bucket]++;
      this.#sums[bucket] += values[i];
    }
  }

  /** A stand-in to ask between the passes, so that the second one counts what the real answers need. */
  rehearsal(): Ranking {
    const note = (rank: number) => {
      this.#details[locate(this.#counts, rank).bucket] ??= new Float64Array(BUCKETS);
      return 0;
    };
    return { valueAt: note, sumFrom: note };
  }

  secondPass(values: Float32Array): void {
    const bits = bitsOf(values);
    for (let i = 0; i < bits.length; i++) {
      const key = sortKey(bits[i]);
      const detail = this.#details[key >>> 16];
      if (detail) detail[key & 0xffff]++;
    }
  }

  valueAt(rank: number): number {
    const { bucket, within } = locate(this.#counts, rank);
    return valueOfKey(bucket, locate(this.#details[bucket] ?? [], within).bucket);
  }

  sumFrom(rank: number): number {
    const { bucket, within } = locate(this.#counts, rank);
    const detail = this.#details[bucket] ?? [];
    const first = locate(detail, within);
    let sum = -first.within * valueOfKey(bucket, first.bucket);
    for (let low = first.bucket; low < BUCKETS; low++) sum += detail[low] * valueOfKey(bucket, low);
    for (let high = bucket + 1; high < BUCKETS; high++) sum += this.#sums[high];
    return sum;
  }
}

function locate(counts: ArrayLike<number>, rank: number): { bucket: number; within: number } {
  let bucket = 0;
  let within = rank;
  while (within >= counts[bucket]) within -= counts[bucket++];
  return { bucket, within };
}

function bitsOf(values: Float32Array): Int32Array {
  return new Int32Array(values.buffer, values.byteOffset, values.length);
}

/** Floats sort as unsigned integers once a positive one's sign bit, and all bits of a negative one, are flipped. */
function sortKey(bits: number): number {
  return bits ^ ((bits >> 31) | 0x80000000);
}

const float = new Float32Array(1);
const floatBits = bitsOf(float);

function valueOfKey(high: number, low: number): number {
  const key = (high << 16) | low;
  floatBits[0] = key < 0 ? key ^ 0x80000000 : ~key;
  return float[0];
}
