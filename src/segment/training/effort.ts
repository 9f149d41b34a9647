import { MOST_PIXELS } from "../image/working-scale.js";
import type { CascadePlan } from "./train-cascade.js";

/** How much work training does. It is counted in pixels and steps, never in seconds, so that a model can be made again. */
export interface Effort {
  /** Of a working image. */
  readonly mostPixels: number;
  /** How many frames the backbone sees, at its usual size. */
  readonly embeddings: number;
  /** Its size for narrow regions. */
  readonly largerSize: number;
  readonly probeRows: number;
  readonly cascade: Omit<CascadePlan, "penalty" | "stages">;
  /** Of all networks together, for about thirty small images; and the most for any. 0 for no network. */
  readonly networkSteps: number;
  readonly mostNetworkSteps: number;
  readonly mostNetworks: number;
}

export const LIVE: Effort = {
  mostPixels: 320 * 240,
  embeddings: 12,
  largerSize: 448,
  probeRows: 1_000,
  cascade: { folds: 1, pixels: 220_000, rows: 4_000 },
  networkSteps: 0,
  mostNetworkSteps: 0,
  mostNetworks: 0,
};

const QUICK: Effort = {
  mostPixels: MOST_PIXELS,
  embeddings: 30,
  largerSize: 448,
  probeRows: 5_000,
  cascade: { folds: 3, pixels: 1e6, rows: 12_000 },
  networkSteps: 1_600,
  mostNetworkSteps: 3_200,
  mostNetworks: 1,
};

const FULL: Effort = {
  mostPixels: MOST_PIXELS,
  embeddings: 72,
  largerSize: 644,
  probeRows: 10_000,
  cascade: { folds: 3, pixels: 2e6, rows: 24_000 },
  networkSteps: 15_000,
  mostNetworkSteps: 20_000,
  mostNetworks: 3,
};

export function effortOf({ live, quick }: { readonly live?: boolean; readonly quick?: boolean }): Effort {
  return live ? LIVE : quick ? QUICK : FULL;
}
