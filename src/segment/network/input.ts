import type { Canvas } from "../features/canvas.js";
import {
  constant,
  contrast,
  derivatives,
  distance,
  mix,
  ratio,
  scaleSpace,
  smooth,
} from "../features/filters.js";
import { position, type Scene } from "../features/scene.js";
import { type Tensor, tensorOfPlanes } from "./tensor.js";

/** The eight channels that the network starts from, each of a size near 1. */
export function networkInput(canvas: Canvas, scene: Scene): Tensor {
  const { level } = scene;
  const blurred = scaleSpace(canvas, level, 4);
  const detail = mix(canvas, level, 1, blurred[1], -1);
  const clutter = smooth(canvas, distance(canvas, level, blurred[1]), 1, 2, 4);
  return tensorOfPlanes(canvas.kernels, canvas, [
    mix(canvas, level, 2, level, 0, -1),
    contrast(canvas, level, blurred[0], 20),
    contrast(canvas, level, blurred[3], 6),
    contrast(canvas, ratio(canvas, detail, clutter, 0.004), constant(canvas, 0), 0.7),
    derivatives(canvas, level, 1, 6).slope,
    contrast(canvas, clutter, constant(canvas, 0.02), 30),
    ...position(canvas, scene),
  ]);
}
