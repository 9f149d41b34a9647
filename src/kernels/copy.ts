const NodeBuffer = globalThis.process?.getBuiltinModule?.("node:buffer").Buffer;
/** Fewer are copied before a `Buffer` is made. */
const FEWEST_BYTES_FOR_BUFFER = 16_384;

type ArrayOfNumbers = Float64Array | Float32Array | Uint8Array;

/** `target.set(source)`. V8 copies into shared memory a word at a time, and Node's `fill` is twice as fast. */
export function copyInto(target: ArrayOfNumbers, source: ArrayOfNumbers): void {
  const { byteLength } = source;
  const isSameKind = target[Symbol.toStringTag] === source[Symbol.toStringTag];
  if (NodeBuffer && isSameKind && byteLength >= FEWEST_BYTES_FOR_BUFFER) {
    const bytesOf = ({ buffer, byteOffset }: ArrayOfNumbers) =>
      NodeBuffer.from(buffer, byteOffset, byteLength);
    bytesOf(target).fill(bytesOf(source));
  } else target.set(source);
}
