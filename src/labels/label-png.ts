import { InputError } from "../core/input-error.js";
import { encodePng } from "../io/codecs/index.js";
import { classRgb } from "./class-colors.js";
import { parseClassList } from "./class-list.js";
import type { Size } from "./label-map.js";

import { type LabelMap, UNLABELLED } from "./label-map.js";
import { classesOfCodes, decideLegend, type Legend } from "./legend.js";
import { instanceClasses, packLabels, unpackLabels } from "./packed-labels.js";

export interface DecodeLabelsOptions {
  /** The file's name, for messages. */
  readonly name?: string;
  /** The legend of the file's folder. Without one, colours are numbered from this file alone. */
  readonly legend?: Legend;
}

/** Reads a label PNG: 0/255, class indexes, or one colour a class. A transparent pixel is `UNLABELLED`. */
export function decodeLabels(bytes: Uint8Array, { name, legend }: DecodeLabelsOptions = {}): LabelMap {
  const packed = packLabels(bytes, { name });
  const { survey } = packed;
  return unpackLabels(packed, classesOfCodes(survey, legend ?? decideLegend([survey], parseClassList(""))));
}

let classPalette: Uint8Array | undefined;

/** Writes a palette PNG whose indexes are the classes. Unlabelled pixels are transparent. */
export function encodeLabels({ width, height, indexes }: LabelMap): Uint8Array {
  classPalette ??= Uint8Array.from(
    Array.from({ length: 256 }, (_, index) =>
      index === UNLABELLED ? [0, 0, 0, 0] : [...classRgb(index), 255],
    ).flat(),
  );
  const palette = indexes.includes(UNLABELLED) ? classPalette : classPalette.subarray(0, 4 * UNLABELLED);
  return encodePng({ width, height, channels: 1, samples: indexes, palette });
}

/** Writes one class's probabilities as a grey PNG, in which level/255 is the probability. */
export function encodeProbabilities(probabilities: Float32Array, { width, height }: Size): Uint8Array {
  const samples = new Uint8Array(width * height);
  for (let i = 0; i < samples.length; i++) samples[i] = 255 * probabilities[i] + 0.5;
  return encodePng({ width, height, channels: 1, samples });
}

/** Reads a PNG of 8 or 16 bits whose numbers, or colours, are objects of class 1. Black is the background. */
export function decodeInstances(bytes: Uint8Array, { name }: { readonly name?: string } = {}): LabelMap {
  const packed = packLabels(bytes, { name, instances: true });
  return unpackLabels(packed, instanceClasses(packed));
}

/** Writes each pixel's object number as a grey PNG of 16 bits. */
export function encodeInstances({
  width,
  height,
  objects,
}: Size & Required<Pick<LabelMap, "objects">>): Uint8Array {
  if (objects instanceof Uint32Array && objects.some((number) => number >= 2 ** 16)) {
    throw new InputError("too-many-objects", {
      problem: "a PNG cannot hold part numbers above 65,535",
      remedy: "Leave out the specks with `minPixels`.",
    });
  }
  return encodePng({ width, height, channels: 1, samples: new Uint16Array(objects) });
}
