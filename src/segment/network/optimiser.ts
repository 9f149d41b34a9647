import type { Kernels } from "../../kernels/instance.js";
import { allocate, type Pointer } from "../../kernels/memory.js";
import type { Layer } from "./layers.js";

const MOMENTUM = 0.9;
const WEIGHT_DECAY = 0.03;
/** The quintic a·x + b·x³ + c·x⁵ of Jordan's Muon. Five rounds carry every singular value above 0.003 to about 1. */
const [A, B, C] = [3.4445, -4.775, 2.0315];
const ROUNDS = 5;

export interface LayerState {
  readonly weights: Pointer;
  readonly velocity: Pointer;
  /** The gradient of each view of the batch. The first is overwritten. */
  readonly gradients: readonly Pointer[];
}

/**
 * One step of gradient descent with Nesterov momentum, in which the step's singular values are all set to
 * about 1. Rare directions then learn as fast as common ones, and no layer needs a rate of its own.
 */
export function descend(
  kernels: Kernels,
  layer: Layer,
  { weights, velocity, gradients }: LayerState,
  rate: number,
): void {
  const count = layer.rows * layer.outputs * 8;
  const [step, ...others] = gradients;
  for (const other of others) kernels.mixPlanes(step, count, step, 1, other, 1, 0);
  kernels.mixPlanes(velocity, count, velocity, MOMENTUM, step, 1, 0);
  kernels.mixPlanes(step, count, velocity, MOMENTUM, step, 1, 0);
  kernels.mixPlanes(
    weights,
    count,
    weights,
    1 - rate * WEIGHT_DECAY,
    orthogonalise(kernels, step, layer),
    -rate,
    0,
  );
}

/**
 * G·(GᵀG)^−½ by Newton and Schulz's iteration X ← X·p(XᵀX), with p(S) = a + b·S + c·S². It runs on the small
 * square S = XᵀX alone, as S ← p·S·p, and collects the factors in `root`.
 */
function orthogonalise(kernels: Kernels, matrix: Pointer, { rows, outputs: blocks }: Layer): Pointer {
  const side = 8 * blocks;
  const times = (left: Pointer, right: Pointer, leftRows = side) => {
    const result = allocate(leftRows * side * 4);
    kernels.multiplyBlocked(result, left, right, leftRows, blocks);
    return result;
  };
  let gram = allocate(side * side * 4);
  let root = allocate(side * side * 4);
  kernels.gramBlocked(gram, matrix, rows, blocks);
  kernels.normaliseGram(gram, root, blocks);
  // Rounding leaves eigenvalues just below zero, which the iteration would blow up.
  kernels.addToDiagonal(gram, blocks, 1e-6);
  for (let round = 1; round <= ROUNDS; round++) {
    const factor = times(gram, gram);
    kernels.mixPlanes(factor, side * side, factor, C, gram, B, 0);
    kernels.addToDiagonal(factor, blocks, A);
    root = times(root, factor);
    if (round < ROUNDS) gram = times(times(factor, gram), factor);
  }
  return times(matrix, root, rows);
}
