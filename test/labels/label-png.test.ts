import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { decode } from "fast-png";
import { describe, expect, test } from "vitest";
import {
  classRgb,
  decodeLabels,
  encodeLabels,
  encodeProbabilities,
  formatClassNames,
  labelLegend,
} from "../../src/labels/index.js";
import { dataPath, describeRealData } from "../support/real-data.js";
import { anyMap, mapOf, pngOf, rowsOf, withCode } from "./maps.js";

const [BLACK, WHITE, RED, GREEN, BLUE] = [
  [0, 0, 0],
  [255, 255, 255],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];
const row = (pixels, options?) => pngOf([pixels], options);

function readFolder(files, classesFile?) {
  const named = files.map((bytes, i) => ({ name: `${i}.png`, bytes }));
  const legend = JSON.parse(JSON.stringify(labelLegend(named, classesFile)));
  return { legend, rows: files.flatMap((bytes) => rowsOf(decodeLabels(bytes, { legend }))) };
}

test.each([
  ["0/255", row([0, 255, 0]), "010"],
  ["all 255", row([255, 255]), "11"],
  ["all 0", row([0, 0]), "00"],
  ["1 bit", row([0, 1, 1, 0, 0, 0, 0, 0, 1], { depth: 1 }), "011000001"],
  ["0/15 at 4 bits", row([0, 15, 0], { depth: 4 }), "010"],
  ["0/65535", row([0, 65535], { depth: 16 }), "01"],
  ["0/255 at 16 bits", row([0, 255], { depth: 16 }), "01"],
  ["8-bit indexes with a gap", row([0, 1, 3]), "013"],
  ["16-bit indexes", row([0, 2, 5], { depth: 16 }), "025"],
  ["16-bit values past 255", row([0, 1, 300], { depth: 16 }), "012"],
  ["indexes saved as RGB", row([BLACK, [2, 2, 2]]), "02"],
  ["indexes with VOC's 255", row([0, 2, 255]), "02."],
  ["black and white RGB", row([BLACK, WHITE]), "01"],
  ["16-bit RGB", row([BLACK, [65535, 0, 0]], { depth: 16 }), "01"],
  ["shades of grey", row([0, 128, 255]), "012"],
  ["a palette", row([0, 2], { palette: [BLACK, RED, GREEN] }), "02"],
  ["a palette with black as a class", row([0, 1], { palette: [BLACK, BLACK] }), "01"],
  ["a 2-bit palette", row([0, 3, 1], { depth: 2, palette: [BLUE, RED, GREEN, WHITE] }), "031"],
  ["a palette with white first", row([0, 1], { palette: [WHITE, BLACK] }), "10"],
  ["a packed palette with black last", row([0, 1], { palette: [RED, BLACK] }), "10"],
  [
    "0/255 through a grey palette",
    row([0, 255], { palette: Array.from({ length: 256 }, (_, i) => [i, i, i]) }),
    "01",
  ],
  [
    "a palette with a clear entry",
    row([0, 1, 2], { palette: [BLACK, RED, GREEN], transparency: [255, 255, 0] }),
    "01.",
  ],
  [
    "grey strokes",
    row([
      [0, 0],
      [0, 255],
      [255, 255],
    ]),
    ".01",
  ],
  [
    "strokes on a faint layer",
    row([
      [9, 9, 9, 0],
      [...BLACK, 90],
      [...RED, 90],
      [...RED, 10],
    ]),
    ".01.",
  ],
  ["a transparent grey", row([0, 7, 255], { transparency: [0, 7] }), "0.1"],
  [
    "nothing painted",
    row([
      [0, 0],
      [255, 0],
    ]),
    "..",
  ],
  ["red on white paper", row([WHITE, RED]), "01"],
  [
    "matplotlib's viridis",
    row([
      [68, 1, 84],
      [253, 231, 37],
    ]),
    "01",
  ],
  ["a mask converted to RGB", row([BLACK, classRgb(3)]), "03"],
])("reads %s", (_, bytes, expected) => {
  expect(rowsOf(decodeLabels(bytes))).toEqual([expected]);
});

describe("class numbers hold across a folder", () => {
  test.each([
    ["colours", [row([BLACK, GREEN]), row([BLUE, RED]), row([GREEN, RED])], ["02", "31", "21"]],
    ["shades", [row([0, 255]), row([0, 128])], ["02", "01"]],
    ["0/255 among indexes", [row([0, 255]), row([0, 2])], ["01", "02"]],
    [
      "palettes in different orders",
      [row([0, 1, 2], { palette: [BLACK, RED, GREEN] }), row([0, 1, 2], { palette: [BLACK, GREEN, RED] })],
      ["012", "021"],
    ],
    [
      "palettes trimmed to the colours in use",
      [row([0, 1], { palette: [BLACK, GREEN] }), row([0, 1], { palette: [BLACK, RED] })],
      ["02", "01"],
    ],
    [
      "a palette and its colours in RGB",
      [row([0, 2], { palette: [BLACK, RED, BLUE] }), row([BLUE, BLACK])],
      ["02", "20"],
    ],
    [
      "palettes of greys in their own order",
      [
        row([0, 1, 2], { palette: [BLACK, WHITE, [128, 128, 128]] }),
        row([0, 1], { palette: [BLACK, WHITE, [128, 128, 128]] }),
      ],
      ["012", "01"],
    ],
    [
      "packed shades",
      [row([0, 1], { palette: [BLACK, WHITE] }), row([0, 1], { palette: [BLACK, [128, 128, 128]] })],
      ["02", "01"],
    ],
    ["packed indexes", [row([0, 1], { palette: [BLACK, [3, 3, 3]] }), row([0, 1])], ["03", "01"]],
    [
      "a colour that no palette has",
      [row([0, 1], { palette: [BLACK, GREEN, BLUE] }), row([BLACK, RED])],
      ["01", "02"],
    ],
    ["0/255 among palettes", [row([0, 1], { palette: [BLACK, GREEN, BLUE] }), row([0, 255])], ["01", "01"]],
    ["an all-white palette", [row([0, 0], { palette: [WHITE] }), row([0, 255])], ["11", "01"]],
    ["our masks among other forms", [encodeLabels(mapOf("12.")), row([0, 255, 0])], ["12.", "010"]],
    ["our masks among colours", [encodeLabels(mapOf("12")), row([BLACK, RED])], ["12", "01"]],
  ])("%s", (_, files, expected) => {
    expect(readFolder(files).rows).toEqual(expected);
    expect(readFolder(files.toReversed()).rows).toEqual(expected.toReversed());
  });

  test("colours name their classes until classes.txt does, and the choice is told", () => {
    const files = [row([BLACK, GREEN, RED])];
    expect(readFolder(files).legend.classes).toEqual(["background", "#ff0000", "#00ff00"]);
    const { legend } = readFolder(files, "1 nose\n2 ear");
    expect(legend.classes).toEqual(["background", "nose", "ear"]);
    expect(legend.notes[0]).toContain("#00ff00 is class 2 (ear)");
  });

  test("classes.txt can tie colours and shades to classes", () => {
    expect(readFolder([row([BLACK, GREEN, RED])], "1 nose #00FF00\n2 ear #ff0000").rows).toEqual(["012"]);
    const { legend, rows } = readFolder([row([0, 255])], "0 water\n128 ice\n255 pond");
    expect([legend.classes, rows]).toEqual([["water", "ice", "pond"], ["02"]]);
  });

  test("a recorded legend keeps its numbers when a colour is gone", () => {
    const { legend } = readFolder([row([BLACK, GREEN, RED])], "1 nose\n2 ear");
    expect(readFolder([row([BLACK, GREEN])], formatClassNames(legend.classes, legend.paints)).rows).toEqual([
      "02",
    ]);
  });

  test("a class that is named but never drawn keeps its place", () => {
    expect(readFolder([row([0, 3])], "1 a\n4 d").legend.classes).toEqual([
      "background",
      "a",
      "class 2",
      "class 3",
      "d",
    ]);
  });

  test("255 that could be a class or a gap is refused until classes.txt says which", () => {
    const files = [row([0, 255]), row([1, 255])];
    expect(() => readFolder(files)).toThrow(withCode("ambiguous-labels"));
    expect(readFolder(files, "255 ignore").rows).toEqual(["0.", "1."]);
  });

  test("a damaged file does not stop the legend, and is named when it is read", () => {
    const cut = row([0, 255]).subarray(0, 40);
    const legend = labelLegend([{ bytes: cut }, { bytes: row([0, 2]) }]);
    expect(legend.classes).toHaveLength(3);
    expect(() => decodeLabels(cut, { name: "cut.png", legend })).toThrow(/^cut\.png: /);
  });

  test("a colour that the legend has not seen is refused", () => {
    const { legend } = readFolder([row([BLACK, RED])]);
    expect(() => decodeLabels(row([BLACK, BLUE]), { legend })).toThrow(withCode("unknown-label-color"));
  });
});

describe("soft edges", () => {
  const grid = (at) => Array.from({ length: 40 }, (_, y) => Array.from({ length: 60 }, (_, x) => at(x, y)));
  const cover = (x, y, centre, blur) =>
    Math.max(0, Math.min(1, 0.5 + (9.3 - Math.hypot(x - centre, y - 20)) / blur));

  test.each([1, 6])("a grey mask blurred over %i pixels is cut at half", (blur) => {
    const levels = grid((x, y) => Math.round(255 * cover(x, y, 30, blur)));
    expect([...decodeLabels(pngOf(levels)).indexes]).toEqual(
      levels.flat().map((level) => (level > 127 ? 1 : 0)),
    );
  });

  test("anti-aliased colours make no classes of their own", () => {
    const colors = grid((x, y) => [15, 45, 999].map((centre) => Math.round(255 * cover(x, y, centre, 1))));
    const expected = colors.flat().map(([red, green]) => (red > 127 ? 1 : green > 127 ? 2 : 0));
    expect([...decodeLabels(pngOf(colors)).indexes]).toEqual(expected);
  });

  test("the ringing that JPEG leaves beside an edge makes no classes", () => {
    const ringing = (x, y) => (cover(x, y, 30, 5) % 1 > 0 ? (x * 7 + y * 3) % 13 : 0);
    const levels = grid((x, y) => (cover(x, y, 30, 1) > 0.5 ? 255 - ringing(x, y) : ringing(x, y)));
    expect([...decodeLabels(pngOf(levels)).indexes]).toEqual(
      levels.flat().map((level) => (level > 127 ? 1 : 0)),
    );
  });

  test("thin strokes of many class indexes are not taken for a soft edge", () => {
    const indexes = grid((x, y) => (y > 30 ? 255 : x % 5 === 0 ? x / 5 : 0));
    expect([...decodeLabels(pngOf(indexes)).indexes]).toEqual(indexes.flat());
  });

  test("a picture is refused", () => {
    expect(() => decodeLabels(pngOf(grid((x, y) => (x * 3 + y * 2) % 256)))).toThrow(withCode("not-labels"));
  });
});

test("any label map is read back as it was written", () => {
  const roundTrip = (map) => void expect(decodeLabels(encodeLabels(map))).toEqual(map);
  fc.assert(fc.property(anyMap(fc.oneof(fc.nat(3), fc.nat(255))), roundTrip), { seed: 1 });
  roundTrip({ width: 16, height: 16, indexes: Uint8Array.from({ length: 256 }, (_, index) => index) });
});

test("another decoder finds the classes as palette indexes, in colours that show", () => {
  const { data, palette } = decode(encodeLabels(mapOf("012.")));
  expect([...data]).toEqual([0, 1, 2, 255]);
  expect([0, 1, 255].map((index) => palette[index])).toEqual([
    [0, 0, 0, 255],
    [0x19, 0xe3, 0xb1, 255],
    [0, 0, 0, 0],
  ]);
});

test("a probability map holds 255·p", () => {
  const bytes = encodeProbabilities(Float32Array.of(0, 0.2, 0.5, 1), { width: 2, height: 2 });
  expect([...decode(bytes).data]).toEqual([0, 51, 128, 255]);
});

describeRealData("published labels", () => {
  test.each([
    ["motor", "labels", [0, 1]],
    ["motor", "strokes", [0, 1, 255]],
    ["sea-ice", "labels", [0, 1, 2]],
    ["sea-ice", "strokes", [0, 1, 2, 255]],
  ])("%s %s", (set, kind, expected) => {
    const folder = dataPath("segmentation", set, "train", kind);
    const names = readdirSync(folder).filter((name) => name.endsWith(".png"));
    const files = names.map((name) => ({ name, bytes: readFileSync(`${folder}/${name}`) }));
    const legend = labelLegend(files);
    const found = new Set(
      files.flatMap(({ bytes }) => [...new Set(decodeLabels(bytes, { legend }).indexes)]),
    );
    expect([...found].sort((a, b) => a - b)).toEqual(expected);
  });
});
