// SAM 2.1's prompt encoder and mask decoder: the prompt's tokens and the image's attend to each other in turn.
import { attention, gelu, layerNorm, linear } from "../layers.js";
import { add, concat, floats, input, op, reshape, slice, transpose, type Value } from "../onnx/graph.js";
import { under, type Weights } from "../weights.js";
import { fromPlanes, toPlanes } from "./encoder.js";

/** What a point of the prompt says. */
export const ROLE = { outside: 0, inside: 1, topLeft: 2, bottomRight: 3 };
/** The first is the network's one answer; the others are its three readings of an ambiguous prompt. */
export const CANDIDATES = 4;

const CHANNELS = 256;
const HEADS = 8;
const EPSILON = 1e-5;

/** Tokens [1, count, channels], and the positions that are added whenever they are queries or keys. */
interface Tokens {
  readonly values: Value;
  readonly positions: Value;
}

/**
 * Takes the encoder's outputs at `size`, `points` [count, 2] as (x, y) from 0 to 1, and their `roles`; and the
 * logits of the `previous` answer, which count if `hasPrevious` is 1. Gives the `logits` of the candidate masks
 * at a quarter of `size`, and the IoU that the network expects of each as `scores`.
 */
export function decoderGraph(all: Weights, size: number) {
  const side = size / 16;
  const weights = under(all, "mask_decoder");
  const promptWeights = under(all, "prompt_encoder");

  const answers = ["obj_score_token", "iou_token", "mask_tokens"].map((name) => weights(`${name}.weight`));
  const start = reshape(concat([...answers, embedPoints(promptWeights)], 0), [1, -1, CHANNELS]);
  const features = add(input("coarse", [1, side, side, CHANNELS]), embedPrevious(promptWeights, 4 * side));
  const { prompt, image } = transform(
    { values: start, positions: start },
    {
      values: reshape(features, [1, -1, CHANNELS]),
      positions: encodePositions(cellCentres(side), all("shared_image_embedding.positional_embedding")),
    },
    under(weights, "transformer"),
  );

  const token = (index: number) => slice(prompt, 1, index, index + 1);
  const classifiers = Array.from({ length: CANDIDATES }, (_, i) =>
    perceptron(token(2 + i), under(weights, `output_hypernetworks_mlps.${i}`)),
  );
  const pixels = reshape(enlarge(reshape(image, [1, side, side, CHANNELS]), weights, side), [1, -1, 32]);
  const logits = op("MatMul", [concat(classifiers, 1), transpose(pixels, [0, 2, 1])]);
  return {
    logits: reshape(logits, [CANDIDATES, 4 * side, 4 * side]),
    scores: op("Sigmoid", [perceptron(token(1), under(weights, "iou_prediction_head"))]),
  };
}

/** Fourier features: [sin, cos] of 2π·(2p − 1)·F. */
function encodePositions(points: Value, frequencies: Value): Value {
  const centred = op("Sub", [op("Mul", [points, floats([4 * Math.PI])]), floats([2 * Math.PI])]);
  const angles = op("MatMul", [centred, frequencies]);
  return concat([op("Sin", [angles]), op("Cos", [angles])], 1);
}

function cellCentres(side: number): Value {
  const centres = Array.from({ length: side * side }, (_, i) => [i % side, Math.floor(i / side)]);
  return floats(
    centres.flat().map((cell) => (cell + 0.5) / side),
    [side * side, 2],
  );
}

function embedPoints(weights: Weights): Value {
  const positions = encodePositions(
    input("points", ["count", 2]),
    weights("shared_embedding.positional_embedding"),
  );
  const roles = op("Gather", [weights("point_embed.weight"), input("roles", ["count"], "int64")]);
  return concat([add(positions, roles), weights("not_a_point_embed.weight")], 0);
}

function embedPrevious(weights: Weights, side: number): Value {
  const halve = (planes: Value, layer: number) => {
    const filter = under(weights, `mask_embed.conv${layer}`);
    const filtered = op("Conv", [planes, filter("weight"), filter("bias")], { strides: [2, 2] });
    return gelu(layerNorm(fromPlanes(filtered), under(weights, `mask_embed.layer_norm${layer}`)));
  };
  const hidden = halve(toPlanes(halve(input("previous", [1, 1, side, side]), 1)), 2);
  const absent = weights("no_mask_embed.weight");
  const change = op("Sub", [linear(hidden, under(weights, "mask_embed.conv3")), absent]);
  return add(absent, op("Mul", [change, input("hasPrevious", [1])]));
}

function transform(firstPrompt: Tokens, firstImage: Tokens, all: Weights) {
  let prompt = firstPrompt;
  let image = firstImage;
  for (const layer of [0, 1]) {
    const weights = under(all, `layers.${layer}`);
    const norm = (x: Value, number: number) => layerNorm(x, under(weights, `layer_norm${number}`), EPSILON);

    // At first the tokens are their own positions, and nothing is added to them.
    const { values } = prompt;
    const self = under(weights, "self_attn");
    const mixed = layer === 0 ? attend(values, values, values, self) : gather(prompt, prompt, self);
    prompt = { ...prompt, values: norm(mixed, 1) };

    const informed = norm(gather(prompt, image, under(weights, "cross_attn_token_to_image")), 2);
    const hidden = op("Relu", [linear(informed, under(weights, "mlp.proj_in"))]);
    prompt = { ...prompt, values: norm(add(informed, linear(hidden, under(weights, "mlp.proj_out"))), 3) };
    image = { ...image, values: norm(gather(image, prompt, under(weights, "cross_attn_image_to_token")), 4) };
  }
  const last = gather(prompt, image, under(all, "final_attn_token_to_image"));
  return { prompt: layerNorm(last, under(all, "layer_norm_final_attn"), EPSILON), image: image.values };
}

/** The values of `to`, plus what they draw from `from`. */
function gather(to: Tokens, from: Tokens, weights: Weights): Value {
  const placed = ({ values, positions }: Tokens) => add(values, positions);
  return add(to.values, attend(placed(to), placed(from), from.values, weights));
}

function attend(query: Value, key: Value, value: Value, weights: Weights): Value {
  const project = (x: Value, name: string) => linear(x, under(weights, `${name}_proj`));
  return project(attention(project(query, "q"), project(key, "k"), project(value, "v"), HEADS), "o");
}

/** Doubles the grid twice, each time adding the encoder's features of that scale. */
function enlarge(image: Value, weights: Weights, side: number): Value {
  const double = (x: Value, layer: number) => {
    const filter = under(weights, `upscale_conv${layer}`);
    return fromPlanes(
      op("ConvTranspose", [toPlanes(x), filter("weight"), filter("bias")], { strides: [2, 2] }),
    );
  };
  const medium = add(double(image, 1), input("medium", [1, 2 * side, 2 * side, 64]));
  const hidden = gelu(layerNorm(medium, under(weights, "upscale_layer_norm")));
  return gelu(add(double(hidden, 2), input("fine", [1, 4 * side, 4 * side, 32])));
}

function perceptron(x: Value, weights: Weights): Value {
  const first = op("Relu", [linear(x, under(weights, "proj_in"))]);
  const second = op("Relu", [linear(first, under(weights, "layers.0"))]);
  return linear(second, under(weights, "proj_out"));
}
