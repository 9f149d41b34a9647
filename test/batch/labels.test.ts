import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { bestThreshold } from "../../src/batch/demo/demo-scenes.js";
import { listInputs } from "../../src/batch/inputs/list-inputs.js";
import {
  alignClasses,
  findLabels,
  findRois,
  readLabelRuns,
  readLabels,
  readRois,
  readShapes,
} from "../../src/batch/labels/index.js";
import { scoreFolders } from "../../src/batch/score/score-folders.js";
import { encodeTiff } from "../../src/io/codecs/index.js";
import { countPixels } from "../../src/labels/index.js";
import { pngOf, rowsOf, withCode } from "../labels/maps.js";
import { folderWith, frameOf, HEIGHT, maskOf, npy, square, squareMask, WIDTH, writeFiles } from "./study.js";

const GRID = { width: WIDTH, height: HEIGHT };
const image = npy(square(30));
const rowsFrom = (valueAt) =>
  Array.from({ length: HEIGHT }, (_, y) => Array.from({ length: WIDTH }, (_, x) => valueAt(x, y)));
const picture = pngOf(rowsFrom((x, y) => [8 * x, 10 * y, 90]));

async function find(folder, input = "study", labels = "labels", options = {}) {
  const inputs = listInputs([join(folder, input)], { labels: join(folder, labels) });
  return { inputs, found: await findLabels(inputs, join(folder, labels), options) };
}

async function pairs(folder, ...rest) {
  const { inputs, found } = await find(folder, ...rest);
  return inputs.flatMap((input) =>
    found
      .labelsOf(input)
      .map(([frame = 0, { path }]) => [input.file, frame, relative(folder, path).replaceAll("\\", "/")]),
  );
}

/** By labelled image, how many pixels are not background, or the code of the error. */
async function outcomes(folder, ...rest) {
  const { inputs, found } = await find(folder, ...rest);
  const read = (label) =>
    readLabels(label, found.legend, GRID).then(
      ({ indexes }) => indexes.filter(Boolean).length,
      ({ code }) => code,
    );
  const labelled = inputs.filter((input) => found.labelOf(input, 0));
  return Object.fromEntries(
    await Promise.all(labelled.map(async (input) => [input.file, await read(found.labelOf(input, 0))])),
  );
}

const labelMe = (label, imagePath) =>
  JSON.stringify({
    shapes: [
      {
        label,
        shape_type: "polygon",
        points: [
          [12, 8],
          [20, 8],
          [20, 16],
          [12, 16],
        ],
      },
    ],
    ...{ imagePath, imageWidth: WIDTH, imageHeight: HEIGHT },
  });

test("labels mirror paths, name a video's frame, and serve a part of the study too", async () => {
  const folder = folderWith({
    ...{ "study/a.npy": image, "study/day2/a.npy": image, "study/day2/b.npy": image, "study/broken.jpg": "" },
    "study/video.npy": npy(square(30), square(31), square(32)),
    ...Object.fromEntries(
      ["a", "day2/a", "b", "video/000002", "gone"].map((name) => [`labels/${name}.png`, squareMask()]),
    ),
  });
  expect(await pairs(folder)).toEqual([
    ["a.npy", 0, "labels/a.png"],
    ["day2/a.npy", 0, "labels/day2/a.png"],
    ["day2/b.npy", 0, "labels/b.png"],
    ["video.npy", 2, "labels/video/000002.png"],
  ]);
  expect((await pairs(folder, "study/day2"))[0]).toEqual(["a.npy", 0, "labels/day2/a.png"]);
  expect((await find(folder)).found.unmatched).toEqual(["gone"]);
});

test.each([
  [
    "could be for two folders",
    { "study/day1/a.npy": image, "study/day2/a.npy": image, "labels/a.png": squareMask() },
    "ambiguous-label",
  ],
  [
    "could be for two extensions",
    { "study/a.npy": image, "study/a.tif": "", "labels/a.png": squareMask() },
    "ambiguous-label",
  ],
  [
    "is cut short",
    { "study/a.npy": image, "labels/a.json": labelMe("cow", "a.png").slice(0, 40), "labels/a.png": picture },
    "bad-annotations",
  ],
  [
    "is there twice",
    { "study/a.npy": image, "labels/a.png": squareMask(), "labels/a.npy.png": squareMask() },
    "repeated-label",
  ],
  ["is too small", { "study/a.npy": image, "labels/a.png": pngOf([[0, 255]]) }, "label-size"],
])("a label that %s costs only its own image", async (_, files, code) => {
  const { "b.npy": good, ...others } = await outcomes(
    folderWith({ ...files, "study/b.npy": image, "labels/b.png": squareMask() }),
  );
  expect([good, new Set(Object.values(others))]).toEqual([64, new Set([code])]);
});

test("LabelMe files may lie beside their pictures, and a PNG beats a COCO entry", async () => {
  const beside = folderWith({
    "study/a.npy": image,
    "labels/a.json": labelMe("cow", "a.png"),
    "labels/a.png": picture,
  });
  expect((await find(beside)).found.legend.classes).toEqual(["background", "cow"]);
  expect(await outcomes(beside)).toEqual({ "a.npy": 64 });
  // The studio saves a touch-up under the name that the LabelMe file gives for its picture.
  writeFiles(beside, { "labels/a.png": squareMask(0) });
  expect(await pairs(beside)).toEqual([["a.npy", 0, "labels/a.png"]]);

  const images = ["a", "b"].map((name, id) => ({
    id,
    file_name: `/upload/7/${name}.png`,
    width: WIDTH,
    height: HEIGHT,
  }));
  const coco = JSON.stringify({ images, annotations: [], categories: [{ id: 1, name: "cow" }] });
  const mixed = folderWith({
    "study/a.npy": image,
    "study/b.npy": image,
    "labels/all.json": coco,
    "labels/b.png": squareMask(),
  });
  expect(await pairs(mixed)).toEqual([
    ["a.npy", 0, "labels/all.json"],
    ["b.npy", 0, "labels/b.png"],
  ]);
});

test("masks that were exported from LabelMe files stay masks, even beside one that is cut short", async () => {
  const exported = pngOf(rowsFrom((x, y) => (x < 2 && y < 2 ? 255 : 0)));
  const folder = folderWith({
    ...Object.fromEntries(
      ["a", "b", "c"].flatMap((name) => [
        [`study/${name}.png`, picture],
        [`labels/${name}.png`, exported],
      ]),
    ),
    ...{ "labels/a.json": labelMe("cow", "../study/a.png"), "labels/b.json": '{"shapes": [' },
  });
  expect(await outcomes(folder)).toEqual({ "a.png": 4, "b.png": 4, "c.png": 4 });
});

describe("in the studio's own folder", () => {
  const STUDIO = ["study", "study/labels"];

  test("LabelMe files beside the images count, also before the folder exists, and yield to strokes", async () => {
    const folder = folderWith({
      "study/day/a.npy": image,
      "study/day/a.json": labelMe("cow", "a.npy"),
      "study/b.npy": image,
      "study/b.json": "{}",
    });
    expect(await outcomes(folder, ...STUDIO)).toEqual({ "day/a.npy": 64 });
    writeFiles(folder, { "study/labels/day/a.png": squareMask() });
    expect(await pairs(folder, ...STUDIO)).toEqual([["day/a.npy", 0, "study/labels/day/a.png"]]);
  });

  test("strokes get a name of their own where a picture has theirs", async () => {
    const folder = folderWith({
      "study/a.npy": image,
      "study/labels/a.json": labelMe("cow", "C:/drawn/a.png"),
      "study/labels/a.png": picture,
    });
    const { inputs, found } = await find(folder, ...STUDIO);
    writeFiles(folder, { [relative(folder, found.paintPathOf(inputs[0], 0, 1))]: squareMask() });
    expect(await pairs(folder, ...STUDIO)).toEqual([["a.npy", 0, "study/labels/a.labels.png"]]);
  });

  test("a removed image's labels do not pass to its namesake", async () => {
    const folder = folderWith({
      "study/day/a.npy": image,
      "study/day/b.npy": image,
      "study/labels/a.png": squareMask(),
      "study/labels/b.json": labelMe("cow", "../b.npy"),
    });
    expect(await pairs(folder, ...STUDIO)).toEqual([]);
  });
});

test("images that a labelling service renamed are found by their first names", async () => {
  const hash = "0123456789abcdef".repeat(2);
  const names = [
    { file_name: `a_npy.rf.${hash}.jpg` },
    { file_name: `b-1_npy.rf.${hash}.jpg`, extra: { name: "b 1.npy" } },
    { file_name: "upload/3/9f3e01ab-c.npy" },
  ];
  const cocoOf = (images) =>
    JSON.stringify({
      images: images.map((name, id) => ({ id, ...name, ...GRID })),
      annotations: [],
      categories: [],
    });
  const folder = folderWith({
    "study/a.npy": image,
    "study/b 1.npy": image,
    "study/c.npy": image,
    "labels/_annotations.coco.json": cocoOf(names.slice(0, 2)),
    "labels/result.json": cocoOf(names.slice(2)),
  });
  expect(Object.keys(await outcomes(folder))).toEqual(["a.npy", "b 1.npy", "c.npy"]);
});

test.each([
  ["greys", "0 ignore\n1 wall\n2 spot", {}, ".12"],
  [
    "a palette",
    "0 unlabeled\n1 wall\n2 spot",
    {
      palette: [
        [0, 0, 0],
        [128, 0, 0],
        [0, 128, 0],
        [9, 9, 9],
      ],
    },
    ".12",
  ],
  ["greys with a background", "0 ignore\n1 background\n2 spot", {}, ".02"],
  ["greys with a class named void", "1 void\n2 ignore", {}, "01."],
])("classes.txt says which numbers are unlabelled in %s", async (_, classes, form, row) => {
  const { inputs, found } = await find(
    folderWith({
      "study/a.npy": image,
      "labels/a.png": pngOf([[0, 1, 2]], form),
      "labels/classes.txt": classes,
    }),
  );
  expect(
    rowsOf(await readLabels(found.labelOf(inputs[0], 0), found.legend, { width: 3, height: 1 })),
  ).toEqual([row]);
});

test("a mask that only fits the picture as EXIF turns it is turned back", async () => {
  const { inputs, found } = await find(
    folderWith({
      "study/a.npy": image,
      "labels/a.png": pngOf([
        [0, 2],
        [0, 1],
        [0, 0],
      ]),
    }),
  );
  expect(
    rowsOf(
      await readLabels(found.labelOf(inputs[0], 0), found.legend, { width: 3, height: 2, orientation: 6 }),
    ),
  ).toEqual(["210", "000"]);
});

test.each([
  ["uint8", Uint8Array, 0, [WIDTH * HEIGHT - 64, 64]],
  ["uint16", Uint16Array, 7, [WIDTH * HEIGHT - 65, 64]],
  ["float32", Float32Array, -9999, [WIDTH * HEIGHT - 65, 64]],
])(
  "a TIFF of %s is a mask, whose no-data value is unlabelled unless it is 0",
  async (_, Samples, noData, pixels) => {
    const samples = Samples.from(square(21), (value, at) => (at === 0 ? noData : value - 20));
    const { inputs, found } = await find(
      folderWith({ "study/a.npy": image, "labels/a.tif": encodeTiff({ ...GRID, noData }, samples) }),
    );
    expect(
      (await readLabelRuns(found.labelOf(inputs[0], 0), found.legend, GRID)).classes.map(countPixels),
    ).toEqual(pixels);
  },
);

const point = (name) =>
  JSON.stringify({ type: "Feature", properties: { name }, geometry: { type: "Point", coordinates: [3, 4] } });

test.each([
  ["a.geojson", point("p"), /GeoJSON holds drawn regions.*\n.*`rois`/],
  ["folder/a.geojson", point("p"), /holds drawn regions.*\n.*`rois`/],
  ["folder/a.json", point("p"), /holds drawn regions.*\n.*`rois`/],
  ["a.roi", "Iout", /holds drawn regions/],
  ["a.tif", encodeTiff(GRID, Float32Array.from(square(30.5))), /30.5, which is no class/],
  ["a.jpg", Buffer.from([255, 216, 255, 224]), /this is a JPEG/],
  ["folder/all.json", '{"images": [', /all.json: this is not complete JSON/],
])("%s as labels is refused for what it is", async (name, contents, message) => {
  const folder = folderWith({ "study/a.npy": image, [name]: contents });
  await expect(find(folder, "study", name.split("/")[0], { required: true })).rejects.toThrow(message);
});

test("drawn regions come from one file for all frames, or from a file of any format for each image", async () => {
  const folder = folderWith({
    ...Object.fromEntries(["a", "b", "c", "d"].map((name) => [`study/${name}.npy`, image])),
    ...{
      "rois/a.geojson": point("p"),
      "rois/b.json": labelMe("cow", "b.png"),
      "rois/c.json": point("q"),
      "rois/notes.json": "{}",
    },
  });
  const inputs = listInputs([join(folder, "study")]);
  const namesIn = (place) => {
    const found = findRois(inputs, join(folder, place), { required: true });
    const labels = inputs.map((input) => found.labelOf(input, 0));
    return Promise.all(labels.map(async (label) => label && (await readRois(label, GRID))[0].name));
  };
  expect(await namesIn("rois")).toEqual(["p", "cow", "q", undefined]);
  expect(await namesIn("rois/b.json")).toEqual(["cow", "cow", "cow", "cow"]);
  expect(() => namesIn("study")).toThrow(withCode("no-rois"));
});

test("COCO's boxes and keypoints are shapes of one group", () => {
  const annotations = [{ image_id: 1, category_id: 1, bbox: [1, 2, 3, 4], keypoints: [2, 3, 2, 0, 0, 0] }];
  const coco = {
    images: [{ id: 1, file_name: "a.npy", ...GRID }],
    annotations,
    categories: [{ id: 1, name: "cow" }],
  };
  const [box, spot] = readShapes(
    { path: join(folderWith({ "c.json": JSON.stringify(coco) }), "c.json"), image: 0 },
    GRID,
  );
  expect([box.points, spot.points, spot.group]).toEqual([
    [
      [1, 2],
      [4, 6],
    ],
    [[2, 3]],
    box.group,
  ]);
});

test("with the images, a score has the errors in degrees, and with instances it counts touching objects", async () => {
  const halves = pngOf(rowsFrom((x, y) => (x >= 12 && x < 20 && y >= 8 && y < 16 ? 200 + (x >> 4) : 0)));
  const ramp = npy(frameOf((x) => x));
  const folder = folderWith({
    "study/a.npy": ramp,
    "study/b.npy": ramp,
    "masks/a.png": squareMask(12),
    "masks/b.png": squareMask(14),
    "labels/a.png": halves,
    "labels/b.png": halves,
  });
  const options = { images: listInputs([join(folder, "study")]), read: { unit: "celsius" }, instances: true };
  const { objects, temperatures } = await scoreFolders(
    join(folder, "masks"),
    join(folder, "labels"),
    options,
  );
  expect(objects).toMatchObject({ predicted: 2, labelled: 4, matched: 2 });
  // The masks lie 0 and 2 columns too far up a ramp of 1 °C a column.
  expect(temperatures).toMatchObject([
    { unit: "celsius", images: 2, max: { bias: 1, upper: 1 + 1.96 * Math.SQRT2 } },
  ]);
});

test("scores pool pixels over images, and say what was not scored", async () => {
  const folder = folderWith({
    ...{ "masks/a.png": squareMask(12), "masks/b.png": squareMask(16), "masks/c.png": squareMask() },
    ...{ "labels/a.png": squareMask(12), "labels/b.png": squareMask(12), "labels/d.png": squareMask() },
  });
  const scores = await scoreFolders(join(folder, "masks"), join(folder, "labels"));
  // Squares of 64 pixels: one pair coincides, and the other shares 32.
  expect(scores).toMatchObject({
    iou: 96 / 160,
    dice: 192 / 256,
    masksWithoutLabels: ["c"],
    labelsWithoutMasks: ["d"],
  });
  expect(scores.images.map(({ iou }) => iou)).toEqual([1, 32 / 96]);
});

test("classes are matched by name when the labels lack one that the masks have", async () => {
  const folder = folderWith({
    "masks/classes.txt": "1 ear\n2 eye\n",
    "masks/a.png": maskOf((x, y) => 2 * Number(x >= 12 && x < 20 && y >= 8 && y < 16)),
    "labels/a.json": labelMe("eye", "a.jpg"),
  });
  expect((await scoreFolders(join(folder, "masks"), join(folder, "labels"))).classes[2]).toMatchObject({
    class: "eye",
    iou: 1,
  });
  expect(alignClasses(["background", "eye"], ["background", "ear", "eye"])).toEqual({
    classes: ["background", "eye", "ear"],
    indexes: [0, 2, 1],
  });
});

test("the best threshold is the one with the highest IoU", () => {
  const frame = { values: Float32Array.of(20, 25, 26, 27, 28, 30) };
  // From 25 up: three of the region and two others. From 27 up: 2/4.
  expect(bestThreshold([{ frame, labels: { indexes: [0, 1, 0, 1, 1, 0] } }])).toEqual({
    value: 25,
    iou: 3 / 5,
  });
});
