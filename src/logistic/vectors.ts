// Arithmetic on float64 vectors that live in the kernels' memory.
import { kernels } from "../kernels/instance.js";
import { allocateZeros } from "../kernels/memory.js";

export function zeros(length: number): Float64Array {
  return allocateZeros(Float64Array, length);
}

/** Kernels take rows in fours, so an array with a number for each row runs on with zeros. */
export function paddedLength(rows: number): number {
  return 4 * Math.ceil(rows / 4);
}

export function rowArray(rows: number): Float64Array {
  return zeros(paddedLength(rows));
}

export function dot(a: Float64Array, b: Float64Array): number {
  return kernels().dotVectors(a.byteOffset, b.byteOffset, a.length);
}

/** target ← a + factor·b */
export function combine(target: Float64Array, a: Float64Array, factor: number, b: Float64Array): void {
  kernels().combineVectors(target.byteOffset, a.byteOffset, factor, b.byteOffset, target.length);
}

/** target += factor·source */
export function addScaled(target: Float64Array, factor: number, source: Float64Array): void {
  combine(target, target, factor, source);
}

export function copy(target: Float64Array, source: Float64Array): void {
  kernels().copyBytes(target.byteOffset, source.byteOffset, source.byteLength);
}

export function largestMagnitude(values: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]));
  return largest;
}

/** The rows of a row-major matrix, as views. */
export function rowsOf(matrix: Float64Array, width: number): Float64Array[] {
  return Array.from({ length: matrix.length / width }, (_, i) => matrix.subarray(i * width, (i + 1) * width));
}
