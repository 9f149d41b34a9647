import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { bisectLeft } from "d3-array";
import { type Contents, type Piece, piecesOf } from "./atomic-file.js";

/** 48 bits of a hash, which a number holds exactly. It detects change; it is no defence against forgery. */
export type Stamp = number;

/** Stamps contents that arrive in pieces. */
export function startStamp(): { add(piece: Piece): void; finish(): Stamp } {
  const hash = createHash("sha1");
  return { add: (piece) => void hash.update(piece), finish: () => hash.digest().readUIntBE(0, 6) };
}

export function stampOf(...parts: Contents[]): Stamp {
  const stamp = startStamp();
  for (const part of parts) for (const piece of piecesOf(part)) stamp.add(piece);
  return stamp.finish();
}

/** Changes whenever the file does, even if its size and modification time are put back. */
export function fileVersion(path: string): string {
  try {
    const { size, mtimeNs, ctimeNs, ino } = statSync(path, { bigint: true });
    return `${size} ${mtimeNs} ${ctimeNs} ${ino}`;
  } catch {
    // Reading the file will say what is wrong with it.
    return "";
  }
}

/** A set at eight bytes a member, which threads can share. */
export function sortedStamps(stamps: Iterable<Stamp> & { readonly length: number }): Float64Array {
  const sorted = new Float64Array(new SharedArrayBuffer(stamps.length * Float64Array.BYTES_PER_ELEMENT));
  let count = 0;
  for (const stamp of stamps) sorted[count++] = stamp;
  return sorted.sort();
}

export function hasStamp(sorted: Float64Array, stamp: Stamp): boolean {
  return sorted[bisectLeft(sorted, stamp)] === stamp;
}
