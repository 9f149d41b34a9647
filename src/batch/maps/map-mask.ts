import { bisector } from "d3-array";
import {
  BACKGROUND,
  type ClassNames,
  complement,
  countPixels,
  intersect,
  type LabelMap,
  type Run,
  type RunMask,
  type Runs,
  runMaskOf,
  type Size,
  UNLABELLED,
  unite,
} from "../../labels/index.js";

/** A map's mask. A predicted one lists no background, which would double its size: that is whatever is left. */
export interface MapMask extends RunMask {
  /** Of a predicted mask: the pixels that have no value. */
  readonly gaps?: Runs;
}

/** Gathers a mask from its bands, top down. */
export function maskCollector(names: ClassNames) {
  const classes = names.map((): Run[] => []);
  const objects = new Map<number, { number: number; classIndex: number; runs: Run[] }>();
  const gaps: Run[] = [];
  const isListed = (classIndex: number) => classIndex > 0 || names[0] !== BACKGROUND;
  return {
    add(band: LabelMap, top: number): void {
      const append = (to: Run[], runs: Runs) => {
        for (const { y, start, end } of runs) to.push({ y: y + top, start, end });
      };
      const mask = runMaskOf(band);
      for (const [index, runs] of mask.classes.entries()) if (isListed(index)) append(classes[index], runs);
      if (band.indexes.includes(UNLABELLED)) append(gaps, complement(unite(mask.classes.flat()), band));
      for (const { number, classIndex, runs } of mask.objects?.filter(({ classIndex }) =>
        isListed(classIndex),
      ) ?? []) {
        const key = number * UNLABELLED + classIndex;
        const object = objects.get(key) ?? { number, classIndex, runs: [] };
        append(object.runs, runs);
        objects.set(key, object);
      }
    },
    mask: (): MapMask => ({ classes, gaps, ...(objects.size > 0 && { objects: [...objects.values()] }) }),
  };
}

/** The same mask with its background's pixels listed. */
export function withBackground(mask: MapMask, size: Size): MapMask {
  if (!mask.gaps) return mask;
  return {
    ...mask,
    classes: mask.classes.with(0, complement(unite([...mask.classes.slice(1), mask.gaps].flat()), size)),
  };
}

export function coversAll({ classes }: RunMask, { width, height }: Size): boolean {
  return classes.reduce((pixels, runs) => pixels + countPixels(runs), 0) === width * height;
}

/** Lays a correction's pixels over a mask. Objects keep the pixels whose class stays. */
export function withCorrection(mask: MapMask, correction: RunMask, size: Size): MapMask {
  const untouched = complement(unite(correction.classes.flat()), size);
  const painted = (index: number) => correction.classes[index] ?? [];
  const count = Math.max(mask.classes.length, correction.classes.length);
  const before = Array.from({ length: count }, (_, index) => mask.classes[index] ?? []);
  const classes = before.map((runs, index) => unite([...intersect(runs, untouched), ...painted(index)]));
  const objects = mask.objects && [
    ...mask.objects.map((object) => ({
      ...object,
      runs: intersect(object.runs, classes[object.classIndex]),
    })),
    ...before.map((runs, classIndex) => ({
      number: 0,
      classIndex,
      runs: intersect(painted(classIndex), complement(runs, size)),
    })),
  ];
  return { ...mask, classes, objects };
}

/** Pixels, and the number that they get. */
export interface Layer {
  readonly runs: Runs;
  readonly value: number;
}

const BAND_ROWS = 256;
const firstRunFrom = bisector((run: Run) => run.y).left;

/** An image of these layers, a band of rows at a time. `band` is reused for each. */
export function* paintBands<Samples extends Uint8Array | Uint32Array>(
  { width, height }: Size,
  layers: readonly Layer[],
  fill: number,
  Band: new (length: number) => Samples,
): Generator<Samples> {
  const band = new Band(width * BAND_ROWS);
  for (let top = 0; top < height; top += BAND_ROWS) {
    band.fill(fill);
    for (const { runs, value } of layers) {
      for (let i = firstRunFrom(runs, top); i < runs.length && runs[i].y < top + BAND_ROWS; i++) {
        const row = (runs[i].y - top) * width;
        band.fill(value, row + runs[i].start, row + runs[i].end);
      }
    }
    yield band.subarray(0, width * Math.min(BAND_ROWS, height - top)) as Samples;
  }
}
