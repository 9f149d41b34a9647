/** The frames' means that fall in one stretch of the x axis. */
export interface Bucket {
  frames: number;
  sumOfX: number;
  /** The frames in which the region was found. */
  found: number;
  sum: number;
  low: number;
  high: number;
}

/** A curve in bounded memory, whatever the order of its points: when buckets grow too many, they double in width. */
export interface Curve {
  width: number;
  buckets: Map<number, Bucket>;
}

/** About one for every two pixels of the chart. */
const MOST_BUCKETS = 400;

export function createCurve(): Curve {
  return { width: 1, buckets: new Map() };
}

/** `x` is a whole number. */
export function addPoint(curve: Curve, x: number, value: number | undefined): void {
  const [low, high] = value === undefined ? [Infinity, -Infinity] : [value, value];
  const point = { frames: 1, sumOfX: x, found: value === undefined ? 0 : 1, sum: value ?? 0, low, high };
  mergeInto(curve.buckets, Math.floor(x / curve.width), point);
  while (curve.buckets.size > MOST_BUCKETS) {
    const wider = new Map<number, Bucket>();
    for (const [key, bucket] of curve.buckets) mergeInto(wider, Math.floor(key / 2), bucket);
    curve.buckets = wider;
    curve.width *= 2;
  }
}

function mergeInto(buckets: Map<number, Bucket>, key: number, added: Bucket): void {
  const bucket = buckets.get(key);
  if (!bucket) {
    buckets.set(key, added);
    return;
  }
  bucket.frames += added.frames;
  bucket.sumOfX += added.sumOfX;
  bucket.found += added.found;
  bucket.sum += added.sum;
  bucket.low = Math.min(bucket.low, added.low);
  bucket.high = Math.max(bucket.high, added.high);
}
