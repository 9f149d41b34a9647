// The image encoder of SAM 2.1 tiny (Ravi and others, 2024): Hiera, a transformer in four stages that each
// halve the grid and double the channels. Tensors are [1, rows, columns, channels].
import {
  attention,
  gelu,
  layerNorm,
  linear,
  type Precision,
  product,
  resize,
  standardize,
} from "../layers.js";
import { add, input, integers, op, reshape, slice, transpose, type Value } from "../onnx/graph.js";
import { under, type Weights } from "../weights.js";

/** Attention stays inside square windows of these sides. 0 stands for the whole grid. */
const STAGES = [
  { channels: 96, heads: 1, windows: [8] },
  { channels: 192, heads: 2, windows: [8, 4] },
  { channels: 384, heads: 4, windows: [4, 14, 0, 14, 0, 14, 0] },
  { channels: 768, heads: 8, windows: [14, 7] },
];
const POSITION_WINDOW = 8;

interface Block {
  /** Of the grid that comes in. */
  readonly side: number;
  /** Of the grid that goes out. */
  readonly channels: number;
  readonly heads: number;
  readonly window: number;
  /** 2 in the first block of a later stage, which halves the grid; otherwise 1. */
  readonly stride: number;
}

export const toPlanes = (x: Value) => transpose(x, [0, 3, 1, 2]);
export const fromPlanes = (x: Value) => transpose(x, [0, 2, 3, 1]);

/**
 * Takes `picture` [1, planes, height, width] and stretches it to `size` × `size`, a multiple of 32.
 * Gives its features at a quarter, an eighth and a sixteenth of that.
 */
export function encoderGraph(weights: Weights, size: number, precision: Precision) {
  const picture = input("picture", [1, "planes", "height", "width"]);
  const pixels = standardize(resize(picture, integers([size, size]), "linear", true));
  const stages = hiera(pixels, under(weights, "vision_encoder.backbone"), size, precision);
  const [fine, medium, coarse, coarsest] = stages.map((x, stage) =>
    linear(x, under(weights, `vision_encoder.neck.convs.${3 - stage}`)),
  );
  const enlarged = fromPlanes(resize(toPlanes(coarsest), integers([size / 16, size / 16]), "nearest"));
  return {
    fine: linear(fine, under(weights, "mask_decoder.conv_s0")),
    medium: linear(medium, under(weights, "mask_decoder.conv_s1")),
    coarse: add(add(coarse, enlarged), weights("no_memory_embedding")),
  };
}

/** What each stage gives. */
function hiera(pixels: Value, weights: Weights, size: number, precision: Precision): Value[] {
  let side = size / 4;
  let x = embed(pixels, weights, side);
  let number = 0;
  return STAGES.map(({ channels, heads, windows }, stage) => {
    for (const [index, window] of windows.entries()) {
      const stride = stage > 0 && index === 0 ? 2 : 1;
      const shape = { side, channels, heads, window: window || side, stride };
      x = block(x, under(weights, `blocks.${number++}`), shape, precision);
      side /= stride;
    }
    return x;
  });
}

function embed(pixels: Value, weights: Weights, side: number): Value {
  const projection = under(weights, "patch_embed.projection");
  const patches = op("Conv", [pixels, projection("weight"), projection("bias")], {
    strides: [4, 4],
    pads: [3, 3, 3, 3],
  });
  const repeats = side / POSITION_WINDOW;
  const positions = add(
    resize(weights("pos_embed"), integers([side, side]), "cubic"),
    op("Tile", [weights("pos_embed_window"), integers([1, 1, repeats, repeats])]),
  );
  return fromPlanes(add(patches, positions));
}

function block(x: Value, weights: Weights, shape: Block, precision: Precision): Value {
  const dense = (from: Value, name: string) => linear(from, under(weights, name), precision);

  const normalized = layerNorm(x, under(weights, "layer_norm1"));
  const shortcut = shape.stride === 1 ? x : halve(dense(normalized, "proj"));
  const attended = attendInWindows(normalized, under(weights, "attn.qkv"), shape, precision);
  const mixed = add(shortcut, dense(attended, "attn.proj"));

  const hidden = gelu(dense(layerNorm(mixed, under(weights, "layer_norm2")), "mlp.proj_in"));
  return add(mixed, dense(hidden, "mlp.proj_out"));
}

function attendInWindows(x: Value, weights: Weights, shape: Block, precision: Precision): Value {
  const { side, channels, heads, window, stride } = shape;
  const across = Math.ceil(side / window);
  const margin = across * window - side;
  // The grid is padded with zeros to whole windows. Doing so between product and bias saves their products.
  const padded = op("Pad", [product(x, weights, precision), integers([0, 0, 0, 0, 0, margin, margin, 0])]);
  const projected = add(padded, weights("bias"));
  const [query, key, value] = [0, 1, 2].map((i) => slice(projected, 3, i * channels, (i + 1) * channels));

  const toWindows = (grid: Value, length: number) =>
    reshape(swapMiddle(grid, [across, length, across, length * channels]), [
      across ** 2,
      length ** 2,
      channels,
    ]);
  const length = window / stride;
  const queries = toWindows(stride === 1 ? query : halve(query), length);
  const windows = attention(queries, toWindows(key, window), toWindows(value, window), heads);

  const rows = swapMiddle(windows, [across, across, length, length * channels]);
  const grid = reshape(rows, [1, across * length, across * length, channels]);
  return slice(slice(grid, 1, 0, side / stride), 2, 0, side / stride);
}

function swapMiddle(x: Value, shape: readonly number[]): Value {
  return transpose(reshape(x, shape), [0, 2, 1, 3]);
}

function halve(x: Value): Value {
  return fromPlanes(op("MaxPool", [toPlanes(x)], { kernel_shape: [2, 2], strides: [2, 2] }));
}
