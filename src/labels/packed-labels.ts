import { decodePng, type Raster } from "../io/codecs/index.js";
import { BLACK, type Paint } from "./class-colors.js";
import { labelImageOf } from "./label-image.js";
import { type LabelMap, type Size, UNLABELLED } from "./label-map.js";
import type { MaskObject, Run, RunMask } from "./runs.js";
import { hardenEdges } from "./soft-edges.js";
import type { Survey } from "./survey.js";

/** A mask that is decoded, in a few kilobytes, and waits only for its folder's classes. */
export interface PackedLabels extends Size {
  readonly survey: Survey;
  /** Pairs of a code and how many pixels in a row have it. */
  readonly runs: Uint16Array;
  /** By code, where the file numbers objects and not classes. An unlabelled code has no entry. */
  readonly objects?: ReadonlyMap<number, number>;
}

export interface PackOptions {
  /** The file's name, for messages. */
  readonly name?: string;
  /** True if its numbers or colours are objects of class 1. */
  readonly instances?: boolean;
}

export function packLabels(bytes: Uint8Array, options: PackOptions = {}): PackedLabels {
  return packRaster(decodePng(bytes, options.name), options);
}

export function packRaster(raster: Raster, { name, instances }: PackOptions): PackedLabels {
  const image = labelImageOf(raster, name);
  const { width, height, runs, paints, palette } = instances ? image : hardenEdges(image, name);
  const packed = { width, height, runs, survey: { name, paints, palette } };
  if (!instances) return packed;
  const byColor = new Map<Paint, number>([[BLACK, 0]]);
  const objects = new Map<number, number>();
  for (const [code, paint] of paints) {
    if (paint === null) continue;
    if (!byColor.has(paint)) byColor.set(paint, byColor.size);
    objects.set(code, raster.channels === 1 ? code : (byColor.get(paint) ?? 0));
  }
  return { ...packed, objects };
}

/** The class of each code in use. */
export type CodeClasses = ReadonlyMap<number, number>;

export function instanceClasses({ objects = new Map() }: PackedLabels): CodeClasses {
  return new Map(Array.from(objects, ([code, number]) => [code, Math.min(number, 1)]));
}

export function unpackLabels(
  { width, height, runs, objects: numbers }: PackedLabels,
  classes: CodeClasses,
): LabelMap {
  const indexes = new Uint8Array(width * height);
  const objects = numbers && new Uint16Array(width * height);
  for (let run = 0, start = 0; run < runs.length; start += runs[run + 1], run += 2) {
    indexes.fill(classes.get(runs[run]) ?? UNLABELLED, start, start + runs[run + 1]);
    objects?.fill(numbers?.get(runs[run]) ?? 0, start, start + runs[run + 1]);
  }
  return { width, height, indexes, ...(objects && { objects }) };
}

/** `unpackLabels` without an array of the image's size. */
export function unpackRuns({ width, runs, objects: numbers }: PackedLabels, classes: CodeClasses): RunMask {
  const byClass: Run[][] = [];
  let complete = true;
  const objects = new Map<number, MaskObject & { runs: Run[] }>();
  for (let run = 0, at = 0; run < runs.length; at += runs[run + 1], run += 2) {
    const classIndex = classes.get(runs[run]) ?? UNLABELLED;
    complete &&= classIndex !== UNLABELLED;
    if (classIndex === UNLABELLED) continue;
    while (byClass.length <= classIndex) byClass.push([]);
    appendPixels(byClass[classIndex], at, at + runs[run + 1], width);
    const number = numbers?.get(runs[run]);
    if (!number) continue;
    const object = objects.get(number) ?? { number, classIndex, runs: [] };
    objects.set(number, object);
    appendPixels(object.runs, at, at + runs[run + 1], width);
  }
  return { classes: byClass, objects: [...objects.values()], complete };
}

/** `from` and `to` count pixels in reading order. */
function appendPixels(runs: Run[], from: number, to: number, width: number): void {
  for (let y = Math.floor(from / width); y * width < to; y++) {
    const start = Math.max(from - y * width, 0);
    const last = runs.at(-1);
    const goesOn = last?.y === y && last.end === start;
    runs[goesOn ? runs.length - 1 : runs.length] = {
      y,
      start: goesOn ? last.start : start,
      end: Math.min(to - y * width, width),
    };
  }
}
