import { setFlagsFromString } from "node:v8";
import { LIMITS } from "../../io/faults.js";
import { BACKGROUND, complement, type LabelMap, type RunMask, runMaskOf } from "../../labels/index.js";
import {
  type Blackbody,
  blackbodyOffset,
  blackbodyRoi,
  hasThreshold,
  measureRaster,
  offsetFrame,
  type Region,
  thresholdClasses,
} from "../../regions/index.js";
import type { Find, Segmenter } from "../../segment/index.js";
import type { Recording } from "../../thermal/index.js";
import type { Contents } from "../files/atomic-file.js";
import { type MapFileOptions, mapFiles, wholeMask } from "./map-files.js";
import { coversAll, type MapMask, withBackground, withCorrection } from "./map-mask.js";
import { startOverview } from "./overview.js";
import { groundArea } from "./placement.js";
import type { SegmentedMap, SegmentMapOptions } from "./segment-map.js";

export interface MapOptions extends MapFileOptions, Omit<SegmentMapOptions, "probabilities"> {
  /** The user's mask. Beside a `model` or `find`, it corrects what they give. */
  readonly labels?: RunMask;
  readonly model?: Segmenter;
  readonly find?: Find;
  readonly blackbody?: Blackbody;
}

export interface MapResult {
  readonly regions: Region[];
  readonly confidence?: number;
  /** What was added to every pixel to make the blackbody read true. */
  readonly offset?: number;
  /** By name. The contents can be read once. */
  readonly files: ReadonlyMap<string, Contents>;
  /** Makes the mask as one array, for outputs that are in pixels. Drawn regions alone have none. */
  mask(): LabelMap | undefined;
}

/** Segments and measures a map of any size, and makes its files. */
export async function processMap(stored: Recording, options: MapOptions): Promise<MapResult> {
  // A large map's regions are most of the heap, and V8 would let garbage pile up to several times their size.
  if (stored.width * stored.height > LIMITS.pixels) setFlagsFromString("--heap-growing-percent=10");
  const offset = await offsetOf(stored, options);
  const corrected = offset === undefined ? stored : warmer(stored, offset);
  const overview = options.outputs.includes("overlays") ? startOverview(corrected) : undefined;
  const map = overview?.map ?? corrected;
  const { mask, confidence, probabilities } = await findMask(map, options);

  const areaAt = map.georeference && (await groundArea(map.georeference));
  // Areas are counted in pixels first, since the ground under one may change with its place.
  const measure = { ...options.measure, pixelArea: areaAt && 1 };
  const { classes = [], reference } = measure;
  const needsBackground = mask && classes[0] === BACKGROUND && [BACKGROUND, "0"].includes(String(reference));
  const counted = await measureRaster(map, needsBackground ? withBackground(mask, map) : mask, measure);
  const { regions } = counted;
  for (const [i, region] of regions.entries()) {
    const { areaM2, centroid } = region;
    if (areaAt && areaM2 && centroid)
      regions[i] = { ...region, areaM2: areaM2 * areaAt([centroid.x, centroid.y]) };
  }

  const measured = { ...counted, gaps: mask?.gaps, overview, probabilities };
  return {
    regions,
    confidence,
    offset,
    files: await mapFiles(map, measured, { ...options, measure }),
    mask: () => (measured.classes.length > 0 ? wholeMask(map, measured) : undefined),
  };
}

async function offsetOf(map: Recording, { blackbody, measure: { rois = [] } }: MapOptions) {
  if (!blackbody) return undefined;
  const { regions } = await measureRaster(map, undefined, { rois: [blackbodyRoi(rois, blackbody)] });
  return blackbodyOffset(regions[0], blackbody);
}

function warmer(map: Recording, offset: number): Recording {
  return {
    ...map,
    frame: async () => offsetFrame(await map.frame(), offset),
    window: async (box) => offsetFrame(await map.window(box), offset),
  };
}

async function findMask(map: Recording, options: MapOptions): Promise<Partial<SegmentedMap>> {
  const { labels } = options;
  const predicted = labels && coversAll(labels, map) ? undefined : await predict(map, options);
  if (!predicted) return { mask: labels };
  return labels ? { ...predicted, mask: withCorrection(predicted.mask, labels, map) } : predicted;
}

async function predict(
  map: Recording,
  options: MapOptions,
): Promise<(Partial<SegmentedMap> & { mask: MapMask }) | undefined> {
  const { model, find, outputs, labels, measure } = options;
  if (model) {
    const { segmentMap } = await import("./segment-map.js");
    return segmentMap(map, model, { ...options, probabilities: outputs.includes("probabilities") });
  }
  if (!find) {
    // A threshold alone looks at the whole map, as class 1, and corrections are laid over that.
    const isAlone = labels && hasThreshold(measure) && measure.classes?.[1] === thresholdClasses(measure)[1];
    return isAlone ? { mask: { classes: [[], complement([], map)] } } : undefined;
  }
  // Without training there is no scale to cut tiles at, so the map is taken as one frame.
  const { findRegion } = await import("../../segment/unsupervised/find-region.js");
  const { mask, confidence } = findRegion(await map.frame(), { find });
  return { mask: runMaskOf(mask), confidence };
}
