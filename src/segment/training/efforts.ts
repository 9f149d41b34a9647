import type { CascadePlan } from "../cascade/train-cascade.js";
import { MOST_PIXELS } from "../working-scale.js";

/** How much work training does. It is counted in pixels and rows, never in seconds, so that a model can be made again. */
export interface Effort {
  readonly mostPixels: number;
  readonly cascade: CascadePlan;
  /** Times the cascade's pixels, if a class is tiny: its false alarms are rare too, and must be seen to be learned. */
  readonly tinyClassFactor: number;
  /** The pixels that the networks see in all. 0 for no learned filters. */
  readonly networkPixels: number;
}

const PENALTIES = [0.15, 0.03, 0.006, 0.0012];

export const LIVE: Effort = {
  mostPixels: 320 * 240,
  cascade: { stages: 2, folds: 1, pixels: 220_000, rows: 4_000, penalties: [0.01] },
  tinyClassFactor: 1,
  networkPixels: 0,
};

export const QUICK: Effort = {
  mostPixels: MOST_PIXELS,
  cascade: { stages: 3, folds: 3, pixels: 2e6, rows: 24_000, penalties: PENALTIES },
  tinyClassFactor: 2,
  networkPixels: 0,
};

/** Beside the networks a third stage adds time, not accuracy. */
export const FULL: Effort = { ...QUICK, cascade: { ...QUICK.cascade, stages: 2 }, networkPixels: 360e6 };
