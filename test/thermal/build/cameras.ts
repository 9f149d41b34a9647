import { join, laidOut, pack } from "./bytes.js";
import { exif, GREY_JPEG, jpegWith, pieces, segment } from "./jpeg.js";

export function testoBmt({ width, height, celsius }) {
  const items = {
    DeviceName: join(pack("UInt32", [9]), "testo 868"),
    EmissivityValue: pack("Float", [0.9]),
    Ir: join(
      pack("UInt32", [2, height, width, 2, 1, 2]),
      pack(
        "UInt16",
        celsius.map((c) => Math.round(((c + 101) * 65_535) / 1102)),
      ),
    ),
  };
  const lines = Object.entries(items).map(
    ([name, { length }]) => `<item name="${name}" type="a&lt;b&gt;" size="${length}" />`,
  );
  const xml = `<group name="BmtMetaData">\n${lines.join("\n")}\n</group>\n`;
  const data = join(...Object.values(items));
  const sizes = `<ToFo version="1.0.1">\n<xml size="${xml.length}" />\n<data size="${data.length}" endianness="little" />\n</ToFo>\n`;
  return join(GREY_JPEG, sizes, xml, data);
}

export function infirayIrg({ width, height, celsius }, magic = "\xca\xac", steps = 16, flag = 0) {
  const header = laidOut(128, {
    0: join(
      magic,
      pack("UInt16", [128]),
      pack("UInt32", [width * height]),
      pack("UInt16", [height, width, flag]),
    ),
    30: pack("UInt32", [9500, 2_981_500, 2_931_500, 5000]),
  });
  return join(
    header,
    Buffer.alloc(width * height),
    pack(
      "UInt16",
      celsius.map((c) => Math.round((c + 273.15) * steps)),
    ),
  );
}

/** The table runs from 250 K in steps of 0.5 K. */
export function infratecIrb({ width, height, celsius }) {
  const image = laidOut(1728, {
    0: pack("UInt16", [2, 0, width, height]),
    24: pack("Float", [1, 3, 298.15]),
    60: pack(
      "Float",
      Array.from({ length: 256 }, (_, i) => 250 + i / 2),
    ),
  });
  const pixels = pack(
    "UInt16",
    celsius.map((c) => Math.round((c + 23.15) * 512)),
  );
  const header = laidOut(128, {
    0: "\xffIRB\0",
    25: pack("UInt32", [64, 2]),
    96: pack("UInt32", [1, 0, 0, 128, 1728 + pixels.length]),
  });
  return join(header, image, pixels);
}

export function htiJpeg({ width, height, celsius }) {
  const size = pack("UInt16", [width, height]);
  const notes = laidOut(112, { 4: "HT-19", 44: "2024/11/21-01:06:39" });
  return join(
    GREY_JPEG,
    GREY_JPEG,
    size,
    pack(
      "Int16",
      celsius.map((c) => Math.round(10 * c)),
    ),
    size,
    Buffer.alloc(width * height),
    notes,
  );
}

export function djiJpeg(counts, marker = 0xe3) {
  const data = pieces(new Uint8Array(Uint16Array.from(counts).buffer)).map((part) => segment(marker, part));
  const other =
    marker === 0xe3
      ? segment(0xe4, laidOut(256, { 0: "\xff\xd2\xd1\xffiirp" }))
      : segment(0xe3, Buffer.alloc(32_768));
  return jpegWith(exif("DJI", "M3T"), ...data, other);
}

/** `rows` are the stored bytes of each row, in the file's order and without padding. */
export function bmp({ width, height, depth, rows, packing = 0, table = "" }) {
  const pixels = join(...rows.map((row) => (packing === 1 ? row : join(row, Buffer.alloc(-row.length & 3)))));
  const start = 54 + table.length;
  const colours = depth <= 8 ? table.length / 4 : 0;
  const header = join(
    "BM",
    pack("Int32", [start + pixels.length, 0, start, 40, width, height]),
    pack("UInt16", [1, depth]),
    pack("UInt32", [packing, 0, 0, 0, colours, 0]),
  );
  return join(header, table, pixels);
}

export function uniTBmp({ width, height, levels }) {
  const screen = bmp({ width, height, depth: 24, rows: Array(height).fill(Buffer.alloc(3 * width)) });
  return join(
    screen,
    Uint8Array.from(levels),
    Buffer.alloc(512),
    laidOut(26, { 1: pack("Int16", [830, 169]) }),
  );
}

export function npy(descr, shape, data, { fortran = false, version = 1 } = {}) {
  const header = `{'descr': '${descr}', 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape.join(", ")},), }\n`;
  return join(
    "\x93NUMPY",
    Uint8Array.of(version, 0),
    pack(version === 1 ? "UInt16" : "UInt32", [header.length]),
    header,
    data,
  );
}
