// DINOv2-small (Oquab and others, 2023): a vision transformer of 12 blocks on patches of 14 × 14 pixels.
import { attention, gelu, layerNorm, linear, type Precision, resize, standardize } from "./layers.js";
import {
  add,
  concat,
  floats,
  input,
  integers,
  op,
  reshape,
  slice,
  transpose,
  type Value,
} from "./onnx/graph.js";
import { under, type Weights } from "./weights.js";

export const PATCH_SIZE = 14;
export const BLOCKS = 12;
const CHANNELS = 384;
const HEADS = 6;
/** The positions were learned on a grid of this many patches a side. */
const TRAINED_GRID = 37;

/**
 * Takes `picture` [1, planes, height, width] and `grid`, the rows and columns of patches to resize it to.
 * Gives the patches' tokens after each of `blocks`, side by side, and the class token after the last.
 */
export function dinov2Graph(weights: Weights, blocks: readonly number[], precision: Precision) {
  const picture = input("picture", [1, "planes", "height", "width"]);
  const grid = input("grid", [2], "int64");
  const last = Math.max(...blocks);

  const tokens = [embed(picture, grid, under(weights, "embeddings"))];
  for (let i = 0; i < last; i++)
    tokens.push(block(tokens[i], under(weights, `encoder.layer.${i}`), precision));
  const normalized = tokens.map((x) => layerNorm(x, under(weights, "layernorm")));
  return {
    patches: concat(
      blocks.map((number) => slice(normalized[number], 1, 1)),
      2,
    ),
    summary: slice(normalized[last], 1, 0, 1),
  };
}

/** The class token, then one token for each patch, row by row. */
function embed(picture: Value, grid: Value, weights: Weights): Value {
  const pixels = standardize(resize(picture, op("Mul", [grid, integers([PATCH_SIZE])]), "linear", true));
  const projection = under(weights, "patch_embeddings.projection");
  const patches = op("Conv", [pixels, projection("weight"), projection("bias")], {
    strides: [PATCH_SIZE, PATCH_SIZE],
  });

  const positions = weights("position_embeddings");
  const tokens = transpose(reshape(patches, [1, CHANNELS, -1]), [0, 2, 1]);
  const placed = add(tokens, resizePositions(slice(positions, 1, 1), grid));
  return concat([add(weights("cls_token"), slice(positions, 1, 0, 1)), placed], 1);
}

/** Bicubic resizing is linear, so it is R·P·Cᵀ, with R and C the resized identity. Resizing P itself takes 30 ms. */
function resizePositions(learned: Value, grid: Value): Value {
  const ones = Array.from({ length: TRAINED_GRID ** 2 }, (_, i) => Number(i % (TRAINED_GRID + 1) === 0));
  const identity = floats(ones, [1, 1, TRAINED_GRID, TRAINED_GRID]);
  const [rows, columns] = [0, 1].map((axis) =>
    resize(identity, concat([slice(grid, 0, axis, axis + 1), integers([TRAINED_GRID])], 0), "cubic"),
  );
  const byRow = op("MatMul", [rows, reshape(learned, [TRAINED_GRID, -1])]);
  return reshape(op("MatMul", [columns, reshape(byRow, [-1, TRAINED_GRID, CHANNELS])]), [1, -1, CHANNELS]);
}

/** x ← x + λ₁·attention(norm(x)), then x ← x + λ₂·mlp(norm(x)). */
function block(x: Value, weights: Weights, precision: Precision): Value {
  const dense = (from: Value, name: string) => linear(from, under(weights, name), precision);

  const normalized = layerNorm(x, under(weights, "norm1"));
  const [query, key, value] = ["query", "key", "value"].map((name) =>
    dense(normalized, `attention.attention.${name}`),
  );
  const attended = dense(attention(query, key, value, HEADS), "attention.output.dense");
  const mixed = add(x, op("Mul", [attended, weights("layer_scale1.lambda1")]));

  const hidden = gelu(dense(layerNorm(mixed, under(weights, "norm2")), "mlp.fc1"));
  return add(mixed, op("Mul", [dense(hidden, "mlp.fc2"), weights("layer_scale2.lambda1")]));
}
