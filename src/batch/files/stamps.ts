import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { type Contents, piecesOf } from "./atomic-file.js";
import { readPieces } from "./read-file.js";

/** 48 bits of a hash, which a number holds exactly. It detects change; it is no defence against forgery. */
export type Stamp = number;

export function stampOf(...parts: Contents[]): Stamp {
  const hash = createHash("sha1");
  for (const part of parts) for (const piece of piecesOf(part)) hash.update(piece);
  return stampFrom(hash.digest());
}

export function stampFrom(digest: Uint8Array): Stamp {
  return Buffer.from(digest).readUIntBE(0, 6);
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

/** Gives a function that stamps a file's contents, and reads a file that is asked for again and again only once. */
export function contentStamper(): (path: string) => Stamp {
  const stamps = new Map<string, Stamp>();
  return (path) => {
    try {
      const stamp = stamps.get(path) ?? stampOf(readPieces(path));
      stamps.set(path, stamp);
      return stamp;
    } catch {
      // Reading the file for its frame will say what is wrong with it.
      return 0;
    }
  };
}
