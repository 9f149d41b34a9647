import { UNLABELLED } from "../../labels/index.js";
import { needsBackbone, type Segmenter, segmentWithBackbone } from "../../segment/index.js";
import type { Frame } from "../../thermal/index.js";

export interface TileSetup {
  readonly model: Segmenter;
  readonly models?: string;
  /** For the backbone, on each thread that segments. */
  readonly threads?: number;
}

export interface SegmentedTile {
  /** A plane for each class. The highest is always that of the class in the tile's own mask. */
  readonly probabilities: readonly Float32Array[];
  readonly objects?: Uint16Array | Uint32Array;
  readonly confidence: number;
}

export async function tileSegmenter({ model, models, threads }: TileSetup) {
  const backbone = needsBackbone(model)
    ? await (await import("../weights/index.js")).sharedBackbone({ models, threads })
    : undefined;
  return async (tile: Frame): Promise<SegmentedTile> => {
    const segmented = await segmentWithBackbone(backbone, model, tile, { probabilities: true });
    const { mask, confidence, probabilities = [] } = segmented;
    for (const plane of probabilities) keepCleaning(mask.indexes, plane, probabilities);
    return { probabilities, objects: mask.objects, confidence };
  };
}

/** Where the model filled a hole or removed a speck, blending must not bring it back: the mask's class becomes sure. */
function keepCleaning(indexes: Uint8Array, rival: Float32Array, planes: readonly Float32Array[]): void {
  for (let i = 0; i < indexes.length; i++) {
    if (indexes[i] === UNLABELLED || rival[i] <= planes[indexes[i]][i]) continue;
    for (const [index, plane] of planes.entries()) plane[i] = Number(index === indexes[i]);
  }
}
