import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { bestThreshold } from "../../src/batch/demo/best-threshold.js";
import { loadExamples } from "../../src/batch/examples.js";
import { listInputs } from "../../src/batch/inputs/list-inputs.js";
import { alignClasses } from "../../src/batch/labels/align-classes.js";
import { scoreFolders } from "../../src/batch/score/score-folders.js";
import { encodeLabels } from "../../src/labels/index.js";
import { renderFrame } from "../../src/plot/overlay/render.js";
import { folderWith, HEIGHT, maskOf, npy, square, squareMask, WIDTH, writeFiles } from "./study.js";

const image = npy(square(30));
const load = (folder, input = "study", labels = "labels", options = {}) =>
  loadExamples(
    listInputs([join(folder, input)], { labels: join(folder, labels) }),
    join(folder, labels),
    options,
  );
const pairs = async (folder, ...rest) =>
  (await load(folder, ...rest)).examples.map(({ input, index, name }) => [
    input.file,
    index,
    relative(folder, name).replaceAll("\\", "/"),
  ]);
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
  expect((await load(folder)).unmatched).toEqual(["gone"]);
});

test.each([
  ["two folders", { "study/day1/a.npy": image, "study/day2/a.npy": image }, /day1\/a.npy or to day2\/a.npy/],
  ["two extensions", { "study/a.npy": image, "study/a.tif": "" }, /a.npy or to a.tif/],
  ["two frames", { "study/a.npy": npy(square(30), square(31)) }, /a\/000000.png/],
])("a label that could belong to %s is refused", async (_, files, message) => {
  await expect(load(folderWith({ ...files, "labels/a.png": squareMask() }))).rejects.toThrow(message);
});

test("bad labels are named, and with onError the others are loaded", async () => {
  const small = encodeLabels({ width: 2, height: 2, indexes: new Uint8Array(4) });
  const folder = folderWith({
    ...{ "study/a.npy": image, "study/b.npy": image, "labels/a.png": small, "labels/b.png": squareMask() },
    "other/c.png": squareMask(),
  });
  await expect(load(folder)).rejects.toThrow(/a\.png: the labels are 2 × 2 pixels/);
  await expect(load(folder, "study", "other")).rejects.toMatchObject({ code: "no-labels" });
  const codes = [];
  const { examples } = await load(folder, "study", "labels", { onError: ({ code }) => codes.push(code) });
  expect([codes, examples.length]).toEqual([["label-size"], 1]);
});

test("LabelMe files may lie beside their pictures, and a PNG beats a COCO entry", async () => {
  const beside = folderWith({
    "study/a.npy": image,
    "labels/a.json": labelMe("cow", "a.png"),
    "labels/a.png": renderFrame(
      { width: WIDTH, height: HEIGHT, values: Float32Array.from(square(30)), unit: "celsius" },
      { bare: true },
    ),
  });
  const { examples, classes } = await load(beside);
  expect(classes).toEqual(["background", "cow"]);
  expect(examples[0].labels.indexes.filter(Boolean).length).toBe(64);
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
