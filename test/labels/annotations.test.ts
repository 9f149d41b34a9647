import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  annotationClasses,
  drawAnnotations,
  fillPolygon,
  formatCoco,
  formatGeoJson,
  formatLabelMe,
  parseAnnotations,
} from "../../src/labels/index.js";
import { outlines } from "../../src/regions/index.js";
import { anyMap, mapOf, pngOf, rowsOf, withCode } from "./maps.js";

const labelMe = (shapes, size = [6, 4]) =>
  parseAnnotations(
    JSON.stringify({ shapes, imagePath: "..\\a.png", imageWidth: size[0], imageHeight: size[1] }),
    "a.json",
  );
const coco = (annotations, { size = [6, 4], categories = [{ id: 1, name: "a" }] } = {}) =>
  parseAnnotations(
    JSON.stringify({
      images: [{ id: 7, file_name: "a.png", width: size[0], height: size[1] }],
      categories,
      annotations: annotations.map((annotation) => ({ image_id: 7, category_id: 1, ...annotation })),
    }),
  );
const draw = (parsed, classes = annotationClasses([parsed]), image = parsed.images[0]) =>
  drawAnnotations(image, { classes, grid: image });
const shape = (label, shape_type, ...points) => ({ label, shape_type, points });

describe("LabelMe", () => {
  test("later shapes cover earlier ones, and the special labels erase", () => {
    const parsed = labelMe([
      shape("b", "rectangle", [9, 3], [1, -2]),
      shape("a", "polygon", [0, 2], [3, 2], [3, 4], [0, 4]),
      shape("_background_", "rectangle", [4, 0], [5, 1]),
      shape("__ignore__", "rectangle", [5, 3], [6, 4]),
    ]);
    expect(parsed.images[0].file).toBe("../a.png");
    expect(rowsOf(draw(parsed))).toEqual(["022202", "022222", "111222", "11100."]);
  });

  test("a circle holds the pixel centres within its radius", () => {
    const { indexes } = draw(labelMe([shape("a", "circle", [20, 15], [29.7, 15])], [40, 30]));
    expect(indexes).toEqual(
      indexes.map((_, at) => Math.hypot((at % 40) - 19.5, Math.floor(at / 40) - 14.5) < 9.7),
    );
  });

  test("lines and masks are drawn too", () => {
    expect(rowsOf(draw(labelMe([shape("a", "line", [-5, 0.6], [9, 0.6])])))).toEqual([
      "111111",
      "111111",
      "000000",
      "000000",
    ]);
    const mask = pngOf([
      [255, 0],
      [255, 255],
    ]).toString("base64");
    expect(rowsOf(draw(labelMe([{ ...shape("a", "mask", [1, 2], [2, 3]), mask }])))).toEqual([
      "000000",
      "000000",
      "010000",
      "011000",
    ]);
  });

  test("without a background class, what is not drawn is unlabelled", () => {
    expect(
      rowsOf(draw(labelMe([shape("pond", "rectangle", [0, 0], [1, 1])], [2, 1]), ["pond", "ice"])),
    ).toEqual(["0."]);
  });

  test("classes are numbered over all files, after those that are known", () => {
    const files = [["toe 10"], ["toe 2", "heel"]].map((labels) =>
      labelMe(labels.map((label) => shape(label, "point", [1, 1]))),
    );
    expect(annotationClasses(files)).toEqual(["background", "heel", "toe 2", "toe 10"]);
    expect(annotationClasses(files, ["background", "shin", "toe 10"])).toEqual([
      "background",
      "shin",
      "toe 10",
      "heel",
      "toe 2",
    ]);
  });

  test("labels drawn at another size are refused", () => {
    const options = { classes: ["background", "a"], grid: { width: 3, height: 2 }, name: "a.json" };
    expect(() => drawAnnotations(labelMe([]).images[0], options)).toThrow(/a\.json.*6 × 4.*3 × 2/);
  });
});

describe("COCO", () => {
  test("a polygon fills the pixels that pycocotools does, but for those that it only grazes", () => {
    // pycocotools 2.0.11: decode(frPyObjects([polygon], 8, 12)). It rounds vertices to a fifth of a pixel.
    const theirs = mapOf(
      "000000000000",
      "011111000000",
      "001111111100",
      "001111111100",
      "001110111000",
      "001100111000",
      "001000010000",
      "000000000000",
    );
    const ours = draw(
      coco([{ segmentation: [[1.2, 0.8, 10.6, 2.1, 7.9, 7.4, 5.1, 4.2, 2.3, 6.9]] }], { size: [12, 8] }),
    );
    expect(ours.indexes.filter((index, at) => index !== theirs.indexes[at]).length).toBeLessThanOrEqual(2);
  });

  test("packed run lengths give the ring that pycocotools encoded", () => {
    // pycocotools 2.0.11: encode(mask), for the mask below.
    const counts = "n65f06L2M4N0O2N2OCL04ON01010N020N020N020N020O0O021L04=1N2N102L3N4JS9";
    const { indexes } = draw(coco([{ segmentation: { counts, size: [30, 40] } }], { size: [40, 30] }));
    const squared = (at) => ((at % 40) - 18) ** 2 + (Math.floor(at / 40) - 14) ** 2;
    expect(indexes).toEqual(indexes.map((_, at) => squared(at) > 20 && squared(at) < 130));
  });

  test("plain run lengths go down the columns, and a bare box is filled", () => {
    const parsed = coco([{ segmentation: { counts: [2, 3, 19], size: [4, 6] } }, { bbox: [4, 1, 2, 2] }]);
    expect(rowsOf(draw(parsed))).toEqual(["010000", "000011", "100011", "100000"]);
  });

  test("category ids are class numbers, also where a category is unused", () => {
    const categories = [
      { id: 3, name: "c" },
      { id: 0, name: "the data set" },
      { id: 1, name: "a" },
    ];
    expect(annotationClasses([coco([], { categories })])).toEqual(["background", "a", "class 2", "c"]);
  });
});

test.each([
  ["cut JSON", () => parseAnnotations('{"shapes": ['), "bad-annotations"],
  ["other JSON", () => parseAnnotations("null"), "not-annotations"],
  ["a point that is not a number", () => labelMe([shape("a", "polygon", [0, "x"])]), "bad-annotations"],
  ["a polygon of two points", () => labelMe([shape("a", "polygon", [0, 0], [1, 1])]), "bad-annotations"],
  ["an unlisted category", () => coco([{ category_id: 5 }]), "bad-annotations"],
  [
    "runs past the image",
    () => draw(coco([{ segmentation: { counts: [0, 1e12], size: [4, 6] } }])),
    "bad-annotations",
  ],
])("%s is refused", (_, read, code) => {
  expect(read).toThrow(withCode(code));
});

describe("outlines that are written", () => {
  const classes = ["background", "a", "b"];
  const forAnyMask = (check) =>
    fc.assert(
      fc.property(
        anyMap(fc.constantFrom(0, 1, 1, 1, 2)),
        (mask) => void check(mask, outlines(mask, { classes })),
      ),
      { seed: 2, numRuns: 300 },
    );

  test("LabelMe reads back as the same mask, holes included", () => {
    forAnyMask((mask, traced) =>
      expect(draw(parseAnnotations(formatLabelMe(traced, "a.png")), classes)).toMatchObject(mask),
    );
  });

  test("COCO reads back as the same masks and classes", () => {
    const empty = outlines(mapOf("00"), { classes });
    forAnyMask((mask, traced) => {
      const images = [empty, traced, empty, traced].map((each, i) => ({ file: `${i}.png`, outlines: each }));
      const parsed = parseAnnotations([...formatCoco(images, classes)].join(""));
      expect(annotationClasses([parsed])).toEqual(classes);
      expect(draw(parsed, classes, parsed.images[3])).toMatchObject(mask);
    });
  });

  test("COCO has each part's area and box", () => {
    const text = [
      ...formatCoco([{ file: "a.png", outlines: outlines(mapOf("000", "011", "010")) }], classes),
    ].join("");
    expect(JSON.parse(text).annotations).toMatchObject([
      { id: 1, image_id: 1, category_id: 1, area: 3, bbox: [1, 1, 2, 2] },
    ]);
  });

  test("GeoJSON rings are closed, simple and wound as RFC 7946 asks, so their signed areas sum to the pixels", () => {
    const area = (ring) =>
      ring.slice(1).reduce((sum, [x, y], i) => sum + (ring[i][0] * y - x * ring[i][1]) / 2, 0);
    forAnyMask((_, traced) => {
      for (const { geometry, properties } of JSON.parse(formatGeoJson(traced)).features) {
        const rings = geometry.type === "Polygon" ? geometry.coordinates : geometry.coordinates.flat();
        for (const ring of rings) expect(new Set(ring.map(String)).size).toBe(ring.length - 1);
        expect(rings.reduce((sum, ring) => sum + area(ring), 0)).toBe(properties.pixels);
      }
    });
  });
});

test("a polygon that leaves the map is clipped, and does not wrap to the next row", () => {
  const map = mapOf("000", "000", "000");
  fillPolygon(
    map,
    [
      [2, -9],
      [99, -9],
      [99, 2],
      [2, 2],
    ],
    1,
  );
  expect(rowsOf(map)).toEqual(["001", "001", "000"]);
});
