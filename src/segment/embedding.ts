import { evenlySpaced } from "../core/evenly-spaced.js";
import { sum } from "../core/sum.js";
import type { Backbone, PatchFeatures } from "../pretrained/index.js";
import type { Frame } from "../thermal/index.js";
import { type SpanRule, spanOf } from "./image/span.js";

/** How the backbone is run. */
export interface EmbeddingSettings {
  /** The frame's long side as the backbone sees it, in pixels. */
  readonly size: number;
  /** After which of its blocks features are taken. */
  readonly blocks: readonly number[];
}

/** What the backbone makes of a frame, as plain data. */
export interface Embedding extends PatchFeatures, EmbeddingSettings {}

export const USUAL_EMBEDDING: EmbeddingSettings = { size: 448, blocks: [6, 9, 12] };
/** The backbone's features in each block. */
export const BLOCK_CHANNELS = 384;

/** Every pair of frames is compared, so of more than these only a sample is. */
const MOST_COMPARED = 400;

export async function embed(
  backbone: Backbone,
  frame: Frame,
  { size, blocks }: EmbeddingSettings,
  rule: SpanRule = { extremes: false, fence: null },
): Promise<Embedding> {
  const { low, range } = spanOf(frame, rule);
  const values = new Float32Array(frame.values.length);
  // `|| 0` makes a pixel with no temperature cold.
  for (let i = 0; i < values.length; i++)
    values[i] = Math.max(0, Math.min(1, (frame.values[i] - low) / range)) || 0;
  const features = await backbone.features(
    { width: frame.width, height: frame.height, values },
    { size, blocks },
  );
  return { ...features, size, blocks };
}

export function haveSameSettings(a: EmbeddingSettings, b: EmbeddingSettings): boolean {
  return a.size === b.size && a.blocks.join() === b.blocks.join();
}

/** A few hundred numbers of length 1 that describe the whole frame, for `coveringFrames`. */
export function summariseEmbedding({ summary }: Embedding): Float32Array {
  const length = Math.hypot(...summary) || 1;
  return summary.map((value) => value / length);
}

/**
 * The indexes of the frames that best stand for all: each in turn is the one that most lowers the sum of
 * squared distances from every frame to its nearest chosen one (greedy k-medoids).
 */
export function coveringFrames(summaries: readonly Float32Array[], count: number): number[] {
  const pool = evenlySpaced([...summaries.keys()], MOST_COMPARED);
  const distances = pool.map((a) => pool.map((b) => squaredDistance(summaries[a], summaries[b])));
  const chosen: number[] = [];
  let nearest = pool.map(() => Infinity);
  while (chosen.length < Math.min(count, pool.length)) {
    const totals = distances.map((row, i) =>
      chosen.includes(i) ? Infinity : sum(row.map((distance, j) => Math.min(distance, nearest[j]))),
    );
    const best = totals.indexOf(Math.min(...totals));
    chosen.push(best);
    nearest = nearest.map((distance, j) => Math.min(distance, distances[best][j]));
  }
  return chosen.map((i) => pool[i]);
}

function squaredDistance(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] - b[i]) ** 2;
  return total;
}
