/** Finds values by their rank from the lowest, which is rank 0. */
export interface Ranking {
  valueAt(rank: number): number;
  /** The sum of the values of this rank and above. */
  sumFrom(rank: number): number;
}

const VALUES_PER_BUCKET = 16;
const MOST_BUCKETS = 4096;

/** Grows to the largest size asked for, so that a batch makes no garbage of a frame's size. */
let reused = new Float32Array(0);

/**
 * Exact ranks without a full sort: one counting pass deals the values into buckets of equal width, and only a
 * bucket that is asked about is sorted. The result is valid until the next call.
 */
export function rankValues(values: Float32Array, min: number, max: number): Ranking {
  const buckets = Math.min(MOST_BUCKETS, Math.ceil(values.length / VALUES_PER_BUCKET));
  const scale = max > min ? (buckets - 1) / (max - min) : 0;
  if (reused.length < values.length) reused = new Float32Array(values.length);
  const dealt = reused;
  const ends = dealIntoBuckets(values, min, scale, buckets, dealt);
  const sorted = new Set<number>();

  const valueAt = (rank: number): number => {
    const bucket = ((dealt[rank] - min) * scale) | 0;
    if (!sorted.has(bucket)) {
      const members = dealt.subarray(bucket === 0 ? 0 : ends[bucket - 1], ends[bucket]);
      // In an 8-bit picture a bucket holds thousands of copies of one value.
      if (!allEqual(members)) members.sort();
      sorted.add(bucket);
    }
    return dealt[rank];
  };
  const sumFrom = (rank: number): number => {
    let sum = valueAt(rank);
    for (let i = rank + 1; i < values.length; i++) sum += dealt[i];
    return sum;
  };
  return { valueAt, sumFrom };
}

/** Returns where each bucket ends in `dealt`. */
function dealIntoBuckets(
  values: Float32Array,
  min: number,
  scale: number,
  buckets: number,
  dealt: Float32Array,
): Int32Array {
  const next = new Int32Array(buckets + 1);
  for (let i = 0; i < values.length; i++) next[(((values[i] - min) * scale) | 0) + 1]++;
  for (let bucket = 1; bucket < buckets; bucket++) next[bucket] += next[bucket - 1];
  for (let i = 0; i < values.length; i++) dealt[next[((values[i] - min) * scale) | 0]++] = values[i];
  return next;
}

function allEqual(values: Float32Array): boolean {
  for (let i = 1; i < values.length; i++) if (values[i] !== values[0]) return false;
  return true;
}

/** Linear interpolation at rank (n − 1)·p/100: Hyndman and Fan's type 7, the default of NumPy and R. */
export function percentile(ranking: Ranking, count: number, percent: number): number {
  const position = ((count - 1) * percent) / 100;
  const below = ranking.valueAt(Math.floor(position));
  return below + (ranking.valueAt(Math.ceil(position)) - below) * (position - Math.floor(position));
}

export function extremesOf(values: Float32Array): [min: number, max: number] {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < min) min = values[i];
    if (values[i] > max) max = values[i];
  }
  return [min, max];
}

export function percentilesOf(values: Float32Array, ...percents: number[]): number[] {
  const ranking = rankValues(values, ...extremesOf(values));
  return percents.map((percent) => percentile(ranking, values.length, percent));
}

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

  /** Between the passes, this notes the ranks that it is asked for, so that the second pass counts their buckets. */
  dryRun(): Ranking {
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
