import { checkNonNegative, checkOptionNames } from "../checks.js";
import { type Climb, climb } from "./climb.js";

export interface MaximizeOptions {
  /** Default 0. */
  readonly start?: number;
  /** Default 0.01. */
  readonly learningRate?: number;
  /** Stop after a move of at most this. Default 1e-5. */
  readonly tolerance?: number;
  /** Default 100,000. */
  readonly maxSteps?: number;
}

export interface Maximum {
  readonly x: number;
  readonly steps: number;
  readonly status: Climb["status"];
}

/** Gradient ascent on a function of one variable, given its derivative:  x ← x + rate · f′(x). */
export function maximize(derivative: (x: number) => number, options: MaximizeOptions = {}): Maximum {
  const { start = 0, learningRate = 0.01, tolerance = 1e-5, maxSteps = 100_000 } = options;
  checkOptionNames(options, ["start", "learningRate", "tolerance", "maxSteps"]);
  checkNonNegative({ tolerance });
  const { theta, losses, status } = climb(
    ([x]) => {
      // f itself is not known, so its steepness, which is 0 at the top, stands in for a loss.
      const slope = derivative(x);
      return { slope: [slope], loss: Math.abs(slope) };
    },
    { start: [start], learningRate, tolerance, steps: maxSteps },
  );
  return { x: theta[0], steps: losses.length - 1, status };
}
