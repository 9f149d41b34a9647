// Each row is of one class. With two classes, the second has the probability σ(b + x·w). With more, each class has
// a score bₖ + x·wₖ, and the probabilities are their softmax. A row's loss is −log of its own class's probability.
import { kernels } from "../../kernels/instance.js";
import { withScratch } from "../../kernels/memory.js";
import { forEachGram, type Weigh } from "../design/gram.js";
import { fromStoredGradient, toStoredCoefficients } from "../design/parameters.js";
import { fromKernelOrder, sumOverRows, toKernelOrder } from "../design/products.js";
import type { HessianRows, Likelihood, Problem } from "../problem.js";

export const CATEGORICAL: Likelihood = {
  name: "categorical",
  hasIndependentRows: true,
  loss,
  hessian,
  residuals,
  nullCoefficients,
};

/** One pass, which also leaves the rows' probabilities in the problem for `hessian`. */
function loss({ design, outputs, pointer }: Problem, theta: Float64Array, gradient: Float64Array): number {
  return withScratch(() => {
    const coefficients = toKernelOrder(design, toStoredCoefficients(design, theta));
    // The kernel writes the loss, a spare number and the gradient.
    const total = sumOverRows(design, outputs, 2 + coefficients.length, (kernels, from, to, scratch, sums) =>
      kernels.lossAndGradient(design.pointer, pointer, coefficients.byteOffset, from, to, scratch, sums),
    );
    fromStoredGradient(design, fromKernelOrder(design, outputs, total.subarray(2)), gradient);
    return total[0];
  });
}

/**
 * With two classes the Hessian is Σᵢ wᵢ·pᵢ(1 − pᵢ)·zᵢzᵢᵀ. With more, since
 * diag(p) − ppᵀ = Σₖ<ₗ pₖpₗ·(eₖ − eₗ)(eₖ − eₗ)ᵀ, it is
 *
 *     Σₖ<ₗ (eₖ − eₗ)(eₖ − eₗ)ᵀ ⊗ Σᵢ wᵢ·pᵢₖpᵢₗ·zᵢzᵢᵀ
 *
 * In this form each pair of classes samples the rows that confuse it, and the sum stays positive semidefinite.
 */
function hessian(problem: Problem, result: Float64Array, rows: HessianRows = {}): void {
  const { design, outputs, width, pointer } = problem;
  const { sampleRows = design.rows, seed = 0, kind = "estimate", cutoff = 0 } = rows;
  const pairs = outputs === 1 ? [[0, 0]] : classPairs(outputs);
  const weigh: Weigh = (kernels, index, from, to, weights) => {
    const write = kind === "uncertain" ? kernels.markUncertainRows : kernels.curvatureWeights;
    write(pointer, pairs[index][0], pairs[index][1], cutoff, from, to, weights);
    if (sampleRows >= design.rows) return;
    const wanted = (sampleRows * (to - from)) / design.rows;
    const isUnbiased = Number(kind === "estimate");
    kernels.sampleWeights(
      weights,
      design.norms.byteOffset,
      wanted,
      seed * pairs.length + index,
      isUnbiased,
      from,
      to,
    );
  };
  const size = outputs * width;
  const { clearBytes, addMatrixBlock } = kernels();
  clearBytes(result.byteOffset, result.byteLength);
  forEachGram(
    design,
    { count: pairs.length, weigh, rows: Math.min(sampleRows, design.rows) },
    (gram, index) => {
      const add = (row: number, column: number, sign: number) =>
        addMatrixBlock(
          result.byteOffset + 8 * width * (row * size + column),
          size,
          sign,
          gram.byteOffset,
          width,
        );
      const [k, l] = pairs[index];
      add(k, k, 1);
      if (k === l) return;
      add(l, l, 1);
      add(k, l, -1);
      add(l, k, -1);
    },
  );
}

function classPairs(classes: number): number[][] {
  return Array.from({ length: classes }, (_, l) => Array.from({ length: l }, (_, k) => [k, l])).flat();
}

/** weight·(pₖ − [k is the row's class]) */
function residuals({ outputs, labels, weights, probabilities }: Problem): Float64Array {
  return probabilities.map((p, at) => {
    const row = at % weights.length;
    // With two classes, the probability that is kept is that of the wrong one.
    const residual =
      outputs === 1 ? (1 - 2 * labels[row]) * p : p - Number(labels[row] * weights.length + row === at);
    return weights[row] * residual;
  });
}

function nullCoefficients({ shares, outputs, width }: Problem): Float64Array {
  const coefficients = new Float64Array(outputs * width);
  if (outputs === 1) coefficients[0] = Math.log(shares[1] / shares[0]);
  else for (let k = 0; k < outputs; k++) coefficients[k * width] = Math.log(shares[k]);
  return coefficients;
}
