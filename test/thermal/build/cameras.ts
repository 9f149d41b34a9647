import { zipSync } from "fflate";
import { join, laidOut, pack } from "./bytes.js";
import { GREY_JPEG, jpegWith, pieces, segment } from "./jpeg.js";

export function testoBmt({ width, height, celsius, photo = "" }) {
  const items = {
    DeviceName: join(pack("UInt32", [9]), "testo 868"),
    EmissivityValue: pack("Float", [0.9]),
    Vis: join(pack("UInt32", [photo.length]), photo),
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

export function stateGridJpeg({ width, height, celsius }) {
  const notes = laidOut(138, {
    0: pack("Float", [0.9, 0]),
    9: pack("UInt32", [10]),
    18: "MAKER",
    50: "M1",
    114: join(pack("Double", [114.25, 30.5]), pack("Int32", [40])),
  });
  const block = join(pack("UInt16", [0x100, width, height]), "20151008141617", pack("Float", celsius), notes);
  return join(
    GREY_JPEG,
    block,
    pack("UInt32", [GREY_JPEG.length]),
    Buffer.from("3766071a123a4c9fa95d21d2da7d26bc", "hex"),
  );
}

export function infirayJpeg({ width, celsius }, gain = 1) {
  const kelvin = pack(
    "UInt16",
    celsius.map((c) => Math.round(64 * (c + 273.15))),
  );
  const header = laidOut(0x40, {
    4: "IJPEG\0",
    32: pack("UInt32", [50]),
    48: pack("UInt32", [kelvin.length]),
    58: pack("UInt16", [width, 999]),
  });
  return jpegWith(
    segment(0xe2, "ICC_PROFILE\0"),
    segment(0xe2, header),
    ...pieces(join(Buffer.alloc(50), kelvin)).map((part) => segment(0xe3, part)),
    segment(0xe4, laidOut(0x70, { 100: Uint8Array.of(gain) })),
    segment(0xe5, pack("Float", [25, 1, 0.96, 0.4, 25])),
  );
}

/** `error` is added to the stored maximum. */
export function boschJpeg(celsius, error = 0) {
  const pixels = pack(
    "UInt16",
    celsius.map((c) => Math.round(100 * c + 10_000)),
  );
  const extremes = pack("Float", [Math.min(...celsius), Math.max(...celsius) + error]);
  return jpegWith(segment(0xef, join(laidOut(32, { 8: "GTC 400 C" }), pixels, extremes)));
}

/** The scene is `seen` under settings that may differ from the stored ones. */
export function flukeIs2({ width, height, celsius, photo = GREY_JPEG, transmission = 1, tables = 1, seen }) {
  const { emissivity = 0.9, reflectedTemperature = 22 } = seen ?? {};
  // From, to, c, b and a. The first span is empty, as in real files.
  const spans = [
    [-273, -30, 0, 0, 0],
    [-30, 0, 3000, 60, 0],
    [0, 200, 3000, 56, 0.375],
  ];
  const countOf = (t) => 3000 + (t < 0 ? 60 * t : 56 * t + 0.375 * t * t);
  const counts = celsius.map((t) =>
    Math.round(emissivity * countOf(t) + (1 - emissivity) * countOf(reflectedTemperature)),
  );
  const float = (field, value) => join(Uint8Array.of(8 * field + 5), pack("Float", [value]));
  const part = (field, bytes) => join(Uint8Array.of(8 * field + 2, bytes.length), bytes);
  const table = join(...spans.map((span) => part(9, join(...span.map((value, i) => float(i + 1, value))))));
  const sizes = Uint8Array.of(8 * 4, 2 * width, 8 * 5, 2 * (height + 1));
  return Buffer.from(
    zipSync(
      {
        "CameraInfo.gpbenc": join("\xba\x01\x07Ti9-123"),
        "CalibrationData.gpbenc": join(...Array(tables).fill(part(3, table))),
        "Images/Main/IRImageInfo.gpbenc": join(sizes, float(10, 0.9), float(11, 22), float(12, transmission)),
        "Images/Main/IR.data": join(Buffer.alloc(2 * width, 1), pack("UInt16", counts)),
        "Images/Main/small.jpg": GREY_JPEG,
        "Images/Main/large.jpg": photo,
      },
      { level: 0 },
    ),
  );
}

/** `rows` are the stored bytes of each row, in the file's order and without padding. */
export function bmp({ width, height, depth, rows, packing = 0, table = "" }) {
  const pixels = join(...rows.map((row) => (packing > 0 ? row : join(row, Buffer.alloc(-row.length & 3)))));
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
