/** Random access to a file, so that a long video need never be in memory. */
export interface ByteSource {
  readonly size: number;
  /** Gives fewer bytes than asked for only at the end of the file. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

/** A browser's `File` is a `Blob`. */
export type ThermalInput = Uint8Array | ArrayBuffer | Blob | ByteSource;

export function toByteSource(input: ThermalInput): ByteSource {
  if (input instanceof ArrayBuffer || ArrayBuffer.isView(input)) {
    // Not a Node Buffer, whose `slice` makes no copy.
    const bytes =
      input instanceof ArrayBuffer
        ? new Uint8Array(input)
        : new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
    return { size: bytes.length, read: async (offset, length) => bytes.subarray(offset, offset + length) };
  }
  if (typeof input !== "object") throw new TypeError("Pass a file's bytes, not its name or its text.");
  if ("read" in input) return input;
  return {
    size: input.size,
    read: async (offset, length) => new Uint8Array(await input.slice(offset, offset + length).arrayBuffer()),
  };
}
