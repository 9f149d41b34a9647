import { InputError } from "../core/input-error.js";
import { kernelInstance, kernels, MAXIMUM_PAGES, PAGE_BYTES } from "./instance.js";

/** A byte offset into the kernels' memory. A typed array from here gives its own as `byteOffset`. */
export type Pointer = number;

const CACHE_LINE_BYTES = 64;
/** A vector load may run this far past the end of the last block. */
const OVERRUN_BYTES = 256;
const SPARE_PAGES = 64;

let top = 0;
let holds = 0;
/** Each growth gives the memory a new `buffer`, while views of the earlier ones stay valid. */
const buffers = new WeakSet<ArrayBufferLike>();
/** Kept here because asking the memory for them takes longer than the rest of an allocation. */
let buffer: ArrayBuffer;
let capacity = 0;

/**
 * Takes uninitialised bytes from a stack, until the enclosing `withScratch` returns.
 * Blocks start on a cache line, so two threads never write to the same one.
 */
export function allocate(bytes: number): Pointer {
  const start = Math.ceil((top || kernels().firstFreeByte()) / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
  if (start + bytes + OVERRUN_BYTES > capacity) growTo(start + bytes + OVERRUN_BYTES);
  top = start + bytes;
  return start;
}

/** How many bytes the memory has. It never shrinks. */
export function reservedBytes(): number {
  return capacity;
}

function growTo(bytes: number): void {
  const { memory } = kernelInstance();
  const pages = Math.ceil(bytes / PAGE_BYTES);
  const missing = pages - memory.buffer.byteLength / PAGE_BYTES;
  try {
    // Growing is slow, and pages cost nothing until they are touched, so some are taken in advance.
    if (missing > 0) memory.grow(missing + Math.max(0, Math.min(SPARE_PAGES, MAXIMUM_PAGES - pages)));
  } catch (cause) {
    const limit =
      pages > MAXIMUM_PAGES ? "and WebAssembly has 4 GiB" : "which is more than this process may have";
    throw new InputError("too-large", {
      problem: `this needs ${(pages / 16_384).toFixed(1)} GiB of working memory, ${limit}`,
      remedy: "Use fewer rows, columns or images.",
      cause,
    });
  }
  buffer = memory.buffer;
  buffers.add(buffer);
  capacity = buffer.byteLength;
}

/** Runs synchronous work, then frees all that it allocated. Copy results out before returning them. */
export function withScratch<T>(work: () => T): T {
  const mark = top;
  try {
    return work();
  } finally {
    if (holds === 0) top = mark;
  }
}

/** Runs work during which nothing is freed: tasks that run side by side must not share scratch. */
export function holdingScratch(work: () => void): void {
  holds++;
  try {
    work();
  } finally {
    holds--;
  }
}

export interface ArrayKind<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

export function view<T>(kind: ArrayKind<T>, pointer: Pointer, length: number): T {
  return new kind(buffer, pointer, length);
}

/** Whether kernels can read an array where it is, at its `byteOffset`. */
export function isInKernelMemory(array: ArrayBufferView): boolean {
  return buffers.has(array.buffer) || array.buffer === kernelInstance().memory.buffer;
}

/** An uninitialised typed array in the kernels' memory. */
export function allocateArray<T>(kind: ArrayKind<T>, length: number): T {
  return view(kind, allocate(length * kind.BYTES_PER_ELEMENT), length);
}

export function allocateZeros<T>(kind: ArrayKind<T>, length: number): T {
  const pointer = allocate(length * kind.BYTES_PER_ELEMENT);
  kernels().clearBytes(pointer, length * kind.BYTES_PER_ELEMENT);
  return view(kind, pointer, length);
}

export function allocateCopy<T extends { set(values: ArrayLike<number>): void }>(
  kind: ArrayKind<T>,
  values: ArrayLike<number>,
): T {
  const array = allocateArray(kind, values.length);
  array.set(values);
  return array;
}
