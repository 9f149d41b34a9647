import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { atFile } from "./file-errors.js";

const PIECE_BYTES = 65_536;
const LINE_FEED = 10;

export function readBytes(path: string): Uint8Array {
  return atFile(path, () => readFileSync(path));
}

/** Reads a file of any size, a piece at a time. */
export function* readPieces(path: string): Generator<Buffer> {
  const descriptor = atFile(path, () => openSync(path, "r"));
  try {
    // Most files are small masks, and a buffer of their own size comes from Node's pool.
    const bytes = Math.min(PIECE_BYTES, fstatSync(descriptor).size || PIECE_BYTES);
    for (;;) {
      const piece = Buffer.allocUnsafe(bytes);
      const length = atFile(path, () => readSync(descriptor, piece));
      if (length === 0) return;
      yield piece.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** A file's lines, each with its line feed. What follows the last line feed is no line. */
export function* readLines(path: string): Generator<Buffer> {
  let rest: Buffer[] = [];
  for (const piece of readPieces(path)) {
    let start = 0;
    for (let end = piece.indexOf(LINE_FEED) + 1; end > 0; end = piece.indexOf(LINE_FEED, start) + 1) {
      yield rest.length > 0 ? Buffer.concat([...rest, piece.subarray(0, end)]) : piece.subarray(start, end);
      [start, rest] = [end, []];
    }
    rest.push(piece.subarray(start));
  }
}

/** Up to the first 64 KiB of a file. */
export function readHead(path: string): Buffer {
  const [head = Buffer.alloc(0)] = readPieces(path);
  return head;
}

/** Fewer bytes come back if the file ends sooner. */
export function readRange(path: string, offset: number, length: number): Uint8Array {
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
