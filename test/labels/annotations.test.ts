import { spawnSync } from "node:child_process";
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

test("X-AnyLabeling's turned boxes are their four corners", () => {
  expect(rowsOf(draw(labelMe([shape("a", "rotation", [4, 0], [4, 3], [2, 3], [2, 0])])))).toEqual([
    "001100",
    "001100",
    "001100",
    "000000",
  ]);
});

test("a class may be named void", () => {
  const parsed = labelMe([shape("void", "rectangle", [0, 0], [1, 1])], [2, 1]);
  expect([annotationClasses([parsed]), rowsOf(draw(parsed))]).toEqual([["background", "void"], ["10"]]);
});

test("shapes are objects, and one that covers another is told of", () => {
  const at = (label, left, right, group_id = null) => ({
    ...shape(label, "rectangle", [left, 0], [right, 1]),
    group_id,
  });
  const drawn = (...shapes) => {
    const [image] = labelMe(shapes, [6, 1]).images;
    const warnings = [];
    const options = {
      classes: ["background", "a", "b"],
      grid: image,
      onWarning: (text) => warnings.push(text),
    };
    return [drawAnnotations(image, options).objects.join(""), ...warnings];
  };
  expect(drawn(at("a", 0, 1, 5), at("a", 1, 4), at("a", 4, 6, 5), at("_background_", 3, 4))).toEqual([
    "122011",
  ]);
  expect(drawn(at("a", 0, 6), at("a", 2, 4))[1]).toMatch(/"a" covers pixels of another "a"/);
  expect(drawn(at("a", 0, 4), at("a", 3, 6))).toEqual(["111222"]);
  expect(drawn(at("a", 0, 6), at("b", 2, 4))).toEqual([
    "112211",
    expect.stringMatching(/"b" covers pixels of "a".*`rois`/),
  ]);
});

// Where Pillow 12's ImageOps.exif_transpose shows the second pixel of a 3 × 2 picture's top row, and its first.
test.each([
  [2, [1, 0], [2, 0]],
  [3, [1, 1], [2, 1]],
  [4, [1, 1], [0, 1]],
  [5, [0, 1], [0, 0]],
  [6, [1, 1], [1, 0]],
  [7, [1, 1], [1, 2]],
  [8, [0, 1], [0, 2]],
])("shapes drawn on a picture of EXIF orientation %i are turned back", (orientation, ...pixels) => {
  const shapes = pixels.map(([x, y], i) => shape("ab"[i], "rectangle", [x, y], [x + 1, y + 1]));
  const [image] = labelMe(shapes, orientation < 5 ? [3, 2] : [2, 3]).images;
  const options = { classes: ["background", "a", "b"], grid: { width: 3, height: 2, orientation } };
  expect(rowsOf(drawAnnotations({ ...image, file: "a.jpg" }, options))).toEqual(["210", "000"]);
  const ofPng = { ...options, grid: { ...options.grid, format: "png" } };
  expect(rowsOf(drawAnnotations(image, ofPng))).toEqual(["210", "000"]);
  // A converted PNG has no EXIF, and shows the grid as it is.
  if (orientation < 5)
    expect(drawAnnotations(image, options)).toEqual(draw({ images: [image] }, options.classes));
});

describe("COCO", () => {
  test("CVAT's boxes are turned clockwise about their centres", () => {
    const turned = (rotation, bbox) =>
      rowsOf(draw(coco([{ bbox, attributes: { rotation } }], { size: [4, 4] })));
    expect(turned(90, [1, 0, 2, 4])).toEqual(["0000", "1111", "1111", "0000"]);
    expect(turned(45, [-1, 1.5, 6, 1])).toEqual(["1000", "0100", "0010", "0001"]);
  });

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

  test("LabelMe's edges lie in the region's own pixels, which its fill paints too", () => {
    forAnyMask((mask, traced) => {
      for (const { label, points } of JSON.parse(formatLabelMe(traced, "a.png")).shapes) {
        const corners = points.map((point) => point.map(Math.trunc));
        const under = corners.flatMap(([x, y], i) => {
          const [dx, dy] = [corners.at(i - 1)[0] - x, corners.at(i - 1)[1] - y];
          const indexAt = (_, step) =>
            mask.indexes[(y + step * Math.sign(dy)) * mask.width + x + step * Math.sign(dx)];
          return Array.from({ length: Math.abs(dx + dy) + 1 }, indexAt);
        });
        expect(new Set(under)).toEqual(new Set([classes.indexOf(label)]));
      }
    });
  });

  const python = process.env.THERMOLOGIT_PYTHON;
  const hasPillow = python && spawnSync(python, ["-c", "import PIL"]).status === 0;
  test.skipIf(!hasPillow)(
    "Pillow, called as LabelMe calls it, fills the same mask (needs THERMOLOGIT_PYTHON)",
    () => {
      const masks = fc.sample(anyMap(fc.constantFrom(0, 1, 1, 1, 2)), { seed: 5, numRuns: 300 });
      const script = `import json, sys
from PIL import Image, ImageDraw
for file in map(json.loads, sys.stdin):
    image = Image.new("L", (file["imageWidth"], file["imageHeight"]))
    for shape in file["shapes"]:
        index = " ab".index(shape["label"])
        ImageDraw.Draw(image).polygon([tuple(point) for point in shape["points"]], outline=index, fill=index)
    print(*image.tobytes(), sep="")`;
      const input = masks.map((mask) => formatLabelMe(outlines(mask, { classes }), "a.png")).join("");
      const { stdout } = spawnSync(python, ["-c", script], { input, encoding: "utf8" });
      expect(stdout.trim().split(/\s+/)).toEqual(masks.map(({ indexes }) => indexes.join("")));
    },
  );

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
