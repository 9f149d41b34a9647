export const latin1 = (text) => Buffer.from(text, "latin1");
export const join = (...parts) =>
  Buffer.concat(parts.map((part) => (typeof part === "string" ? latin1(part) : part)));

const SIZES = {
  UInt8: 1,
  UInt16: 2,
  Int16: 2,
  UInt32: 4,
  Int32: 4,
  Float: 4,
  Double: 8,
  BigInt64: 8,
  BigUInt64: 8,
};

/** Numbers of one of Buffer's types, end to end. */
export function pack(type, values, order = "LE") {
  const size = SIZES[type];
  const bytes = Buffer.alloc(size * values.length);
  for (let i = 0; i < values.length; i++) bytes[`write${type}${size > 1 ? order : ""}`](values[i], size * i);
  return bytes;
}

/** Zeros, with `{ offset: bytes }` written into them. */
export function laidOut(length, parts) {
  const bytes = Buffer.alloc(length);
  for (const [offset, part] of Object.entries(parts)) join(part).copy(bytes, Number(offset));
  return bytes;
}

/** Row-major values that differ along both axes, so that a flip or a transposition shows. */
export function grid(width, height, valueAt) {
  return Array.from({ length: width * height }, (_, i) => valueAt(i % width, Math.floor(i / width)));
}

export function largestGap(actual, expected) {
  if (actual.length !== expected.length) return Infinity;
  let largest = 0;
  for (let i = 0; i < actual.length; i++) {
    if (!(Number.isNaN(actual[i]) && Number.isNaN(expected[i])))
      largest = Math.max(largest, Math.abs(actual[i] - expected[i]));
  }
  return largest;
}
