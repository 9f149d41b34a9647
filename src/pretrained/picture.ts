import { InputError } from "../core/input-error.js";
import type { Tensor } from "./onnx/graph.js";

/** What a network sees. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Brightness from 0 to 1, row by row: one plane of grey, or a red, a green and a blue one. */
  readonly values: Float32Array;
}

/** Gives how many planes there are. */
export function checkPlanes({ width, height, values }: Picture): number {
  const planes = values?.length / (width * height);
  const whole = [width, height].every((side) => Number.isInteger(side) && side > 0);
  if (!(values instanceof Float32Array) || !whole || (planes !== 1 && planes !== 3)) {
    throw new InputError("bad-picture", {
      problem: `the picture's values are not one or three planes of ${width} × ${height} pixels`,
      remedy: "Give a Float32Array with the grey levels, or with all of red, then green, then blue.",
    });
  }
  return planes;
}

/** [1, planes, height, width] */
export function pictureTensor(picture: Picture): Tensor {
  const { width, height, values } = picture;
  const planes = checkPlanes(picture);
  // Resampling overshoots a little; degrees or bytes lie far outside.
  const stray = values.find((value) => !(value >= -0.5 && value <= 1.5));
  if (stray !== undefined) {
    throw new InputError("bad-picture", {
      problem: `the picture has a brightness of ${stray}`,
      remedy: "Scale its values to lie between 0 and 1.",
    });
  }
  return { shape: [1, planes, height, width], data: values };
}
