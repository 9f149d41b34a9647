import { closeSync, openSync, readSync } from "node:fs";
import { atFile } from "./file-errors.js";

const PIECE_BYTES = 65_536;

/** Reads a file of any size, a piece at a time. */
export function* readPieces(path: string): Generator<Buffer> {
  const descriptor = atFile(path, () => openSync(path, "r"));
  try {
    for (;;) {
      const piece = Buffer.allocUnsafe(PIECE_BYTES);
      const length = atFile(path, () => readSync(descriptor, piece));
      if (length === 0) return;
      yield piece.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Up to the first 64 KiB of a file. */
export function readHead(path: string): Buffer {
  const [head = Buffer.alloc(0)] = readPieces(path);
  return head;
}
