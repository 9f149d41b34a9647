import { Zip, ZipPassThrough } from "fflate";

export type ZipMember = readonly [name: string, pieces: Iterable<Uint8Array>];

/** Without its 64-bit extension, a zip file counts its members in 16 bits. */
export const MOST_ZIP_MEMBERS = 0xffff - 1;

/** A zip file in pieces, made as its members are read. They are stored as they are: PNGs are packed already. */
export function* zipPieces(members: Iterable<ZipMember>): Generator<Uint8Array<ArrayBuffer>> {
  const ready: Uint8Array<ArrayBuffer>[] = [];
  const archive = new Zip((error, piece) => {
    if (error) throw error;
    ready.push(piece);
  });
  for (const [name, pieces] of members) {
    const member = new ZipPassThrough(name);
    archive.add(member);
    for (const piece of pieces) {
      member.push(piece);
      yield* ready.splice(0);
    }
    member.push(new Uint8Array(), true);
  }
  archive.end();
  yield* ready;
}
