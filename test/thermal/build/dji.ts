import { grid, join, laidOut, pack } from "./bytes.js";
import { exif, jpegWith, pieces, segment } from "./jpeg.js";

export function djiJpeg(counts, app4, app5 = Buffer.alloc(0)) {
  const blocks = [new Uint8Array(Uint16Array.from(counts).buffer), app4, app5];
  return jpegWith(
    exif("DJI", "M3T"),
    ...blocks.flatMap((block, i) => pieces(block).map((part) => segment(0xe3 + i, part))),
  );
}

/** Air, distance, emissivity, humidity and reflected temperature. */
export const STORED = [20, 4, 0.9, 0.6, 35];

export function iirp(width, height, word = "iirp") {
  return laidOut(256, {
    0: `\xff\xd2\xd1\xff${word}`,
    32: pack("Float", STORED),
    157: pack("UInt16", [width, height]),
  });
}

/** By default the air lets 15/16 through at every temperature and distance. `flags` are by offset. */
export function airTable({ version, flags = {}, entryAt = () => 15_360 }) {
  const [rows, columns] = version > 0x100 ? [45, 88] : version > 0x3f ? [42, 88] : [56, 64];
  const header = laidOut(256, {
    2: join(pack("UInt16", [version ?? 0]), "\xff\xff\xff\xff"),
    ...Object.fromEntries(Object.entries(flags).map(([at, value]) => [at, pack("UInt16", [value])])),
  });
  return join(version === undefined ? "" : header, pack("UInt16", grid(columns, rows, entryAt)));
}

/** The curve starts at −50 °C and rises by a tenth a step. */
export function h20tJpeg(counts, changes = {}) {
  const app4 = laidOut(2560, {
    0: "\xaa\x55\x12\x06",
    36: pack("Float", [2, 0.5, 3]),
    52: pack("Float", [158, 1, 40]),
    84: pack("Int16", [100, 0, 200]),
    136: pack("Float", [24]),
    164: pack("Float", [30, 22]),
    326: pack("UInt16", [20_000]),
    ...changes,
  });
  return djiJpeg(
    counts,
    app4,
    pack(
      "Int16",
      grid(16_384, 1, (i) => i - 500),
    ),
  );
}
