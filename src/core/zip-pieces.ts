import { Zip, ZipDeflate, ZipPassThrough } from "fflate";

export type ZipMember = readonly [name: string, pieces: Iterable<Uint8Array>];

/** A zip file in pieces, made as its members are read. With a `date`, equal members give equal bytes. */
export function* zipPieces(
  members: Iterable<ZipMember>,
  { compress, date }: { readonly compress: boolean; readonly date?: Date },
): Generator<Uint8Array<ArrayBuffer>> {
  const ready: Uint8Array<ArrayBuffer>[] = [];
  const archive = new Zip((error, piece) => {
    if (error) throw error;
    ready.push(piece);
  });
  for (const [name, pieces] of members) {
    const member = compress ? new ZipDeflate(name, { level: 1 }) : new ZipPassThrough(name);
    member.mtime = date;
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
