// For a sparse matrix, the kernels keep each column's coefficients side by side, padded to an even number of
// outputs: see src/kernels/assembly/logistic/sparse-products.ts. Everywhere else each output's are.

import { zeros } from "../vectors.js";
import type { Design } from "./design.js";

function strideOf({ indptr }: Design, outputs: number): number | undefined {
  return indptr && outputs > 1 ? outputs + (outputs % 2) : undefined;
}

/** Coefficients in the order in which the kernels read them for this design. */
export function toKernelOrder(design: Design, coefficients: Float64Array): Float64Array {
  const width = design.columns + 1;
  const outputs = coefficients.length / width;
  const stride = strideOf(design, outputs);
  if (!stride) return coefficients;
  const result = zeros(stride * width);
  for (let j = 0; j < width; j++) {
    for (let k = 0; k < outputs; k++) result[j * stride + k] = coefficients[k * width + j];
  }
  return result;
}

/** The inverse, for a gradient that the kernels wrote. */
export function fromKernelOrder(design: Design, outputs: number, gradient: Float64Array): Float64Array {
  const width = design.columns + 1;
  const stride = strideOf(design, outputs);
  if (!stride) return gradient;
  const result = zeros(outputs * width);
  for (let j = 0; j < width; j++) {
    for (let k = 0; k < outputs; k++) result[k * width + j] = gradient[j * stride + k];
  }
  return result;
}
