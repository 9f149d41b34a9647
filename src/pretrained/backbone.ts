import { InputError } from "../core/input-error.js";
import { BLOCKS, dinov2Graph, PATCH_SIZE } from "./dinov2.js";
import type { Precision } from "./layers.js";
import { integers } from "./onnx/graph.js";
import { createSession, type RuntimeOptions, type Session } from "./onnx/session.js";
import { type Picture, pictureTensor } from "./picture.js";
import { readWeights, WEIGHTS } from "./weights.js";

export interface NetworkOptions extends RuntimeOptions {
  /** Default `int8`. */
  readonly precision?: Precision;
}

export interface FeatureOptions {
  /** The picture's long side as the network sees it, in pixels. Both sides are rounded to patches. Default 448. */
  readonly size?: number;
  /** After which of the 12 blocks to take features. None past the last of these is run. Default [6, 9, 12]. */
  readonly blocks?: readonly number[];
}

export interface PatchFeatures {
  /** In patches. Their grid covers the picture exactly. */
  readonly width: number;
  readonly height: number;
  /** 384 for each block. */
  readonly channels: number;
  /** Patch by patch: `values[(y * width + x) * channels + channel]`. */
  readonly values: Float32Array;
  /** 384 numbers that describe the whole picture: the class token after the last block. */
  readonly summary: Float32Array;
}

export interface Backbone {
  features(picture: Picture, options?: FeatureOptions): Promise<PatchFeatures>;
  /** Frees the runtime's memory, which the garbage collector does not. */
  release(): Promise<void>;
}

/** Attention's time grows with the fourth power of the side: a square of this size takes a minute. */
const LARGEST_SIZE = 1400;

/** DINOv2-small, from the bytes of its `model.safetensors`. */
export async function loadBackbone(
  file: Uint8Array | ArrayBuffer,
  options: NetworkOptions = {},
): Promise<Backbone> {
  const { precision = "int8" } = options;
  const weights = await readWeights(WEIGHTS.backbone, file);
  const sessions = new Map<string, Promise<Session<"patches" | "summary">>>();

  function sessionFor(blocks: readonly number[]) {
    const session =
      sessions.get(blocks.join()) ?? createSession(dinov2Graph(weights, blocks, precision), options);
    sessions.set(blocks.join(), session);
    return session;
  }

  return {
    async features(picture, { size = 448, blocks = [6, 9, 12] } = {}) {
      checkFeatureOptions(size, blocks);
      const pixels = pictureTensor(picture);
      const patchesPerPixel = size / PATCH_SIZE / Math.max(picture.width, picture.height);
      const width = Math.max(1, Math.round(picture.width * patchesPerPixel));
      const height = Math.max(1, Math.round(picture.height * patchesPerPixel));
      const session = await sessionFor(blocks);
      const { patches, summary } = await session.run({ picture: pixels, grid: integers([height, width]) });
      return { width, height, channels: patches.shape[2], values: patches.data, summary: summary.data };
    },
    async release() {
      const open = [...sessions.values()];
      sessions.clear();
      for (const session of open) await (await session).release();
    },
  };
}

function checkFeatureOptions(size: number, blocks: readonly number[]): void {
  if (!(size >= PATCH_SIZE && size <= LARGEST_SIZE)) {
    throw new InputError("bad-option", {
      problem: `\`size\` is ${size}`,
      remedy: `Give between ${PATCH_SIZE} and ${LARGEST_SIZE} pixels.`,
    });
  }
  const isBlock = (block: number) => Number.isInteger(block) && block >= 1 && block <= BLOCKS;
  if (!Array.isArray(blocks) || blocks.length === 0 || !blocks.every(isBlock)) {
    throw new InputError("bad-option", {
      problem: `\`blocks\` is ${JSON.stringify(blocks)}`,
      remedy: `Give a list of whole numbers from 1 to ${BLOCKS}.`,
    });
  }
}
