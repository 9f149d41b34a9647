import { add, concat, floats, op, type Tensor, type Value } from "./onnx/graph.js";
import type { Weights } from "./weights.js";

/** `int8` rounds the operands of the large matrix products to 8 bits. */
export type Precision = "int8" | "float32";

/** Both networks were trained on pictures with ImageNet's mean and deviation. A grey plane becomes three. */
export function standardize(picture: Value): Value {
  const centred = op("Sub", [picture, floats([0.485, 0.456, 0.406], [3, 1, 1])]);
  return op("Div", [centred, floats([0.229, 0.224, 0.225], [3, 1, 1])]);
}

/** Resizes the last two of four axes to `size`, as PyTorch's `interpolate` does. */
export function resize(
  x: Value,
  size: Value,
  mode: "linear" | "cubic" | "nearest",
  antialias = false,
): Value {
  const shape = concat([op("Shape", [x], { end: 2 }), size], 0);
  const smoothing = antialias ? { antialias: 1, exclude_outside: 1 } : undefined;
  return op("Resize", [x, undefined, undefined, shape], { mode, ...smoothing });
}

export function layerNorm(x: Value, weights: Weights, epsilon = 1e-6): Value {
  return op("LayerNormalization", [x, weights("weight"), weights("bias")], { epsilon: { float: epsilon } });
}

export const gelu = (x: Value) => op("com.microsoft.Gelu", [x]);

/** softmax(QKᵀ/√d)·V for each head. All three are [batch, tokens, channels]. */
export function attention(query: Value, key: Value, value: Value, heads: number): Value {
  return op("com.microsoft.MultiHeadAttention", [query, key, value], { num_heads: heads });
}

/** y = xWᵀ + b along the last axis. A convolution of 1 × 1 pixel is the same. */
export function linear(x: Value, weights: Weights, precision: Precision = "float32"): Value {
  return product(x, weights, precision, weights("bias"));
}

/** xWᵀ, plus a bias if one is given. */
export function product(x: Value, weights: Weights, precision: Precision, bias?: Value): Value {
  const { shape, data } = weights("weight");
  const matrix = { shape: shape.slice(0, 2), data };
  if (precision === "int8") {
    const { levels, scales } = quantize(matrix);
    return op("com.microsoft.DynamicQuantizeMatMul", [x, levels, scales, undefined, bias]);
  }
  const y = op("MatMul", [x, op("Transpose", [matrix])]);
  return bias ? add(y, bias) : y;
}

/** Wᵀ ≈ levels · scales, with one scale for each output. */
function quantize({ shape: [outputs, inputs], data }: Tensor) {
  const levels = new Int8Array(data.length);
  const scales = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const start = output * inputs;
    let largest = Number.MIN_VALUE;
    for (let i = 0; i < inputs; i++) largest = Math.max(largest, Math.abs(data[start + i]));
    scales[output] = largest / 127;
    const toLevel = 127 / largest;
    for (let i = 0; i < inputs; i++)
      levels[i * outputs + output] = Math.floor(data[start + i] * toLevel + 0.5);
  }
  return { levels: { shape: [inputs, outputs], data: levels }, scales: { shape: [outputs], data: scales } };
}
