import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { ByteSource } from "../thermal/byte-source.js";
import { type OpenOptions, openThermal } from "../thermal/open.js";
import type { Recording } from "../thermal/recording.js";
import { atFile } from "./file-errors.js";

/** Opens the file anew for each read, which costs microseconds and leaves nothing to close. */
function fileSource(path: string): ByteSource {
  return {
    size: atFile(path, () => statSync(path).size),
    read: async (offset, length) => atFile(path, () => readRange(path, offset, length)),
  };
}

/** Opens a thermal file on disk. Messages call it by its path, unless it is given a `name`. */
export async function openThermalFile(path: string, options: OpenOptions = {}): Promise<Recording> {
  return openThermal(fileSource(path), { ...options, name: options.name ?? path });
}

function readRange(path: string, offset: number, length: number): Uint8Array {
  const descriptor = openSync(path, "r");
  try {
    const bytes = new Uint8Array(Buffer.allocUnsafeSlow(length).buffer);
    let filled = 0;
    for (let count = -1; count !== 0 && filled < length; filled += count) {
      count = readSync(descriptor, bytes, filled, length - filled, offset + filled);
    }
    return bytes.subarray(0, filled);
  } finally {
    closeSync(descriptor);
  }
}
