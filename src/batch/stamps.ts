import { createHash } from "node:crypto";
import { statSync } from "node:fs";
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

/** Binary search in sorted stamps: a set at eight bytes a member, which threads can share. */
export function hasStamp(sorted: Float64Array, stamp: Stamp): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < stamp) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === stamp;
}
