import { unzipSync, unzlibSync, zlibSync } from "fflate";
import { checkByteCount, decoding } from "../faults.js";
import { hasMagic } from "../fields.js";

// Node's zlib unpacked a 640 × 480 PNG in 1.0 ms and fflate in 4.6. `getBuiltinModule` hides it from bundlers.
const native = typeof process === "undefined" ? undefined : process.getBuiltinModule?.("node:zlib");

/** Some encoders pack a few bytes more than the image needs. */
const SLACK_BYTES = 1024;

/** Unpacks zlib data that should give `size` bytes, and never takes much more memory than that. */
export function inflate(packed: Uint8Array, size: number): Uint8Array {
  checkByteCount(size);
  const room = size + SLACK_BYTES;
  return decoding(() =>
    native
      ? native.inflateSync(packed, { chunkSize: room, maxOutputLength: room })
      : unzlibSync(packed, { out: new Uint8Array(room) }),
  );
}

/** Packs bytes as zlib data, for speed before size. */
export function deflate(bytes: Uint8Array): Uint8Array {
  // Node hands out small results as parts of a larger buffer, which they would keep alive.
  return native ? new Uint8Array(native.deflateSync(bytes, { level: 1 })) : zlibSync(bytes, { level: 1 });
}

const MOST_MEMBERS = 65_535;

export function isZip(head: Uint8Array): boolean {
  return hasMagic(head, "PK\x03\x04");
}

/** The names of all members, the contents of the wanted ones, whose size is checked first, and the size of all. */
export function unzip(bytes: Uint8Array, wants = (_name: string) => false) {
  const names: string[] = [];
  let unpacked = 0;
  let total = 0;
  const filter = ({ name, originalSize, size }: { name: string; originalSize: number; size: number }) => {
    if (names.push(name) > MOST_MEMBERS) throw new RangeError("The directory does not end.");
    total += originalSize;
    if (!wants(name)) return false;
    unpacked += Math.max(size, originalSize);
    checkByteCount(unpacked);
    return true;
  };
  return { names, members: decoding(() => unzipSync(bytes, { filter })), total };
}
