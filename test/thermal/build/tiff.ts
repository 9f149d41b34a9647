import { join, pack } from "./bytes.js";

const TYPES = { UInt16: 3, UInt32: 4, Double: 12 };

/**
 * An uncompressed TIFF. Each page has `strips` of bytes and `fields` by tag: text, 16-bit numbers, or a type and
 * numbers. Lists are put far from their directory, where a library has to fetch them separately.
 */
export function tiff(pages, order = "LE") {
  let file = join(order === "LE" ? "II*\0" : "MM\0*", Buffer.alloc(4));
  const append = (bytes) => {
    file = join(file, bytes);
    return file.length - bytes.length;
  };
  let linkAt = 4;
  for (const { strips, fields } of pages) {
    const all = {
      ...fields,
      273: ["UInt32", ...strips.map(append)],
      279: ["UInt32", ...strips.map(({ length }) => length)],
    };
    const entries = Object.entries(all).map(([tag, given]) => {
      const [kind, ...numbers] = given[0] in TYPES ? given : ["UInt16", ...[given].flat()];
      const isText = typeof given === "string";
      const value = isText ? join(given, "\0") : pack(kind, numbers, order);
      const field = value.length > 4 ? pack("UInt32", [append(value)], order) : Buffer.concat([value], 4);
      const count = isText ? value.length : numbers.length;
      return join(
        pack("UInt16", [tag, isText ? 2 : TYPES[kind]], order),
        pack("UInt32", [count], order),
        field,
      );
    });
    const at = append(join(pack("UInt16", [entries.length], order), ...entries, Buffer.alloc(4)));
    pack("UInt32", [at], order).copy(file, linkAt);
    linkAt = file.length - 4;
  }
  return file;
}
