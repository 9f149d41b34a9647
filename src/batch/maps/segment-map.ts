import { deflateSync } from "node:zlib";
import { mean } from "d3-array";
import { availableThreads } from "../../kernels/thread-launcher.js";
import type { Size } from "../../labels/index.js";
import { type Segmenter, tileSizeOf } from "../../segment/index.js";
import type { Frame, Recording } from "../../thermal/index.js";
import { mapInOrder } from "../workers/in-order.js";
import { type Service, withPool } from "../workers/pool.js";
import { addTile, createBand, decideRows, moveDown, probabilityRows } from "./blend.js";
import { type MapMask, maskCollector } from "./map-mask.js";
import { type SegmentedTile, type TileSetup, tileSegmenter } from "./segment-tile.js";
import { mirrored, type Span, spansAlong } from "./tiling.js";

export interface SegmentMapOptions {
  /** The folder of pretrained weights. */
  readonly models?: string;
  /** How many cores this map may use. Default: all. */
  readonly workers?: number;
  readonly probabilities?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (fraction: number) => void;
}

export interface SegmentedMap {
  readonly mask: MapMask;
  /** The mean over the tiles. */
  readonly confidence: number;
  /** On request, by class index: levels from 0 to 255, in bands of rows that are each deflated. */
  readonly probabilities: ReadonlyMap<number, Uint8Array[]>;
}

const TILES: Service<TileSetup, Frame, SegmentedTile> = {
  script: new URL("./map-tiles.worker.js", import.meta.url),
  handful: 16,
  load: async () => tileSegmenter,
};
/** Each worker holds a model, and more of them would wait for the one thread that reads and blends. */
const MOST_WORKERS = 4;
const TILES_A_WORKER = 3;

/**
 * Segments a map in overlapping tiles of a training frame's size, so that the model sees each as it saw those. Their
 * probabilities are blended before a class is chosen, which leaves no seams. One row of tiles is in memory at a time.
 */
export function segmentMap(
  map: Recording,
  model: Segmenter,
  options: SegmentMapOptions,
): Promise<SegmentedMap> {
  const { models, signal, onProgress } = options;
  const size = tileSizeOf(model);
  const columns = spansAlong(map.width, size.width);
  const rows = spansAlong(map.height, size.height);
  const cores = options.workers ?? availableThreads();
  const workers = Math.min(cores, MOST_WORKERS);
  const usesWorkers = workers > 1 && rows.length * columns.length > (TILES.handful ?? 0);

  const band = createBand({ width: map.width, height: rows[0].length }, model.classes.length);
  const collector = maskCollector(model.classes);
  // Of two classes, the first one's probability is what the second leaves.
  const wanted = [...model.classes.keys()].slice(model.classes.length === 2 ? 1 : 0);
  const probabilities = new Map(
    options.probabilities ? wanted.map((index) => [index, [] as Uint8Array[]]) : [],
  );
  const confidences: number[] = [];

  async function* tiles() {
    for (const [order, row] of rows.entries()) {
      const frame = await map.window({ left: 0, top: row.start, width: map.width, height: row.length });
      const finishedRows = (rows[order + 1]?.start ?? map.height) - row.start;
      for (const column of columns) yield { frame, row, column, finishedRows };
    }
  }

  return withPool(
    usesWorkers ? workers : undefined,
    async (pool) => {
      const runner = pool.use(TILES, {
        model,
        models,
        threads: usesWorkers ? Math.floor(cores / workers) : cores,
      });
      const segmented = mapInOrder(tiles(), TILES_A_WORKER * workers, async (place) => {
        const tile = cutTile(place.frame, place.column, size);
        return { ...place, tile: tile.values.every(Number.isNaN) ? undefined : await runner.run(tile) };
      });
      for await (const { frame, row, column, finishedRows, tile } of segmented) {
        signal?.throwIfAborted();
        if (tile) {
          addTile(band, tile, size.width, column, row);
          confidences.push(tile.confidence);
        }
        if (column !== columns.at(-1)) continue;
        const decided = decideRows(band, finishedRows, frame.values);
        collector.add(decided, row.start);
        for (const [index, bands] of probabilities)
          bands.push(deflateSync(probabilityRows(band, decided, index), { level: 1 }));
        moveDown(band, finishedRows);
        onProgress?.((row.start + finishedRows) / map.height);
      }
      return { mask: collector.mask(), confidence: mean(confidences) ?? 0, probabilities };
    },
    signal,
  );
}

/** A map that is smaller than a tile is mirrored to fill it, since the model would enlarge a smaller frame. */
function cutTile(band: Frame, { start, length }: Span, { width, height }: Size): Frame {
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const from = mirrored(y, band.height) * band.width + start;
    values.set(band.values.subarray(from, from + length), y * width);
    for (let x = length; x < width; x++) values[y * width + x] = band.values[from + mirrored(x, length)];
  }
  return { ...band, width, height, values };
}
