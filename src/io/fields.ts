import { cutShort } from "./faults.js";
import type { Samples } from "./raster.js";

/** Reads numbers and text at offsets in a block. Reading past its end means that the file is cut short. */
export interface Fields {
  readonly bytes: Uint8Array;
  readonly littleEndian: boolean;
  u8(at: number): number;
  u16(at: number): number;
  i16(at: number): number;
  u32(at: number): number;
  i32(at: number): number;
  f32(at: number): number;
  f64(at: number): number;
  /** Up to the first NUL, trimmed. */
  text(at: number, length: number): string;
  /** A view, not a copy. */
  part(at: number, length: number): Uint8Array;
}

const utf8 = new TextDecoder();

export function fieldsOf(bytes: Uint8Array, littleEndian = true): Fields {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const within = (at: number, length: number) => {
    if (at >= 0 && length >= 0 && at + length <= bytes.length) return at;
    throw cutShort();
  };
  const part = (at: number, length: number) => bytes.subarray(within(at, length), at + length);
  return {
    bytes,
    littleEndian,
    u8: (at) => bytes[within(at, 1)],
    u16: (at) => view.getUint16(within(at, 2), littleEndian),
    i16: (at) => view.getInt16(within(at, 2), littleEndian),
    u32: (at) => view.getUint32(within(at, 4), littleEndian),
    i32: (at) => view.getInt32(within(at, 4), littleEndian),
    f32: (at) => view.getFloat32(within(at, 4), littleEndian),
    f64: (at) => view.getFloat64(within(at, 8), littleEndian),
    text: (at, length) => utf8.decode(part(at, length)).split("\0", 1)[0].trim(),
    part,
  };
}

/** `magic` has a character for each byte. */
export function hasMagic(bytes: Uint8Array, magic: string, at = 0): boolean {
  for (let i = 0; i < magic.length; i++) if (bytes[at + i] !== magic.charCodeAt(i)) return false;
  return true;
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Reverses each group of 1, 2, 4 or 8 bytes, in place. */
export function swapBytes(bytes: Uint8Array, size: number): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const last = bytes.length - size;
  if (size === 2) for (let at = 0; at <= last; at += 2) view.setUint16(at, view.getUint16(at), true);
  if (size === 4) for (let at = 0; at <= last; at += 4) view.setInt32(at, view.getInt32(at), true);
  if (size === 8) for (let at = 0; at <= last; at += 8) view.setBigInt64(at, view.getBigInt64(at), true);
}

interface ArrayKind<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
}

/** `count` numbers from `at`. The result may share the block's memory, so it must not be changed. */
export function numbersAt<T>(fields: Fields, kind: ArrayKind<T>, at: number, count: number): T {
  const size = kind.BYTES_PER_ELEMENT;
  const stored = fields.part(at, count * size);
  const bytes = fields.littleEndian && stored.byteOffset % size === 0 ? stored : new Uint8Array(stored);
  if (!fields.littleEndian) swapBytes(bytes, size);
  return new kind(bytes.buffer, bytes.byteOffset, count);
}

/** Reads the first `count` numbers of a block, by NumPy's code for their type: unsigned, integer or float, and bytes. */
export const NUMBER_READERS: Readonly<Record<string, (fields: Fields, count: number) => Samples>> = {
  u1: (fields, count) => numbersAt(fields, Uint8Array, 0, count),
  i1: (fields, count) => numbersAt(fields, Int8Array, 0, count),
  u2: (fields, count) => numbersAt(fields, Uint16Array, 0, count),
  i2: (fields, count) => numbersAt(fields, Int16Array, 0, count),
  u4: (fields, count) => numbersAt(fields, Uint32Array, 0, count),
  i4: (fields, count) => numbersAt(fields, Int32Array, 0, count),
  u8: (fields, count) => Float64Array.from(numbersAt(fields, BigUint64Array, 0, count), Number),
  i8: (fields, count) => Float64Array.from(numbersAt(fields, BigInt64Array, 0, count), Number),
  f2: (fields, count) => Float32Array.from(numbersAt(fields, Uint16Array, 0, count), fromHalf),
  f4: (fields, count) => numbersAt(fields, Float32Array, 0, count),
  f8: (fields, count) => numbersAt(fields, Float64Array, 0, count),
};

/** IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction. */
function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return Number.NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
