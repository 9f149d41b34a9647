import { checkByteCount, decoding } from "../faults.js";
import { hasMagic } from "../fields.js";

const MOST_MEMBERS = 65_535;

export function isZip(head: Uint8Array): boolean {
  return hasMagic(head, "PK\x03\x04");
}

/** The names of all members, and the contents of the wanted ones, whose size is checked first. */
export async function unzip(bytes: Uint8Array, wants: (name: string) => boolean) {
  const { unzipSync } = await import("fflate");
  const names: string[] = [];
  let unpacked = 0;
  const filter = ({ name, originalSize, size }: { name: string; originalSize: number; size: number }) => {
    if (names.push(name) > MOST_MEMBERS) throw new RangeError("The directory does not end.");
    if (!wants(name)) return false;
    unpacked += Math.max(size, originalSize);
    checkByteCount(unpacked);
    return true;
  };
  return { names, members: decoding(() => unzipSync(bytes, { filter })) };
}
