import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encodePng } from "../../src/io/codecs/index.js";
import { decodeLabels, encodeLabels } from "../../src/labels/index.js";
import { boxes, folderWith, HEIGHT, STROKES, startStudio, THREE_DISCS, WIDTH } from "./support.js";

const grid = { width: WIDTH, height: HEIGHT };
const ALL = [0, 0, WIDTH, HEIGHT, 0];
const labelsOf = async (studio, image) => (await studio.packet("labels", image)).bytes;
const png = (indexes, colours) =>
  encodePng({
    ...grid,
    channels: colours[0].length,
    samples: Uint8Array.from([...indexes].flatMap((it) => colours[it])),
  });

test("strokes are merged, are on disk once acknowledged, and mirror the image's path", async () => {
  const folder = folderWith({ "day 1/é.csv": THREE_DISCS["a.csv"], "day 2/é.csv": THREE_DISCS["b.csv"] });
  const [first, second] = [
    [0, 0, 9, 9, 1],
    [5, 5, 20, 20, 0],
  ];
  const studio = await startStudio([folder]);
  await studio.paint("day 2/é.csv", boxes(first), { id: "first" });
  await studio.paint("day 2/é.csv", boxes(second));
  await studio.paint("day 2/é.csv", boxes(first), { id: "first" });
  await studio.kill();

  expect(decodeLabels(readFileSync(join(folder, "labels", "day 2", "é.png"))).indexes).toEqual(
    boxes(first, second),
  );
  expect(readFileSync(join(folder, "labels", "classes.txt"), "utf8")).toBe("0 background\n1 region\n");
  expect(readdirSync(join(folder, "labels")).sort()).toEqual(["classes.txt", "day 2"]);
  expect(readFileSync(join(folder, "day 2", "é.csv"), "utf8")).toBe(THREE_DISCS["b.csv"]);
  const again = await startStudio([folder]);
  expect(await again.images()).toEqual(["day 1/é.csv", "day 2/é.csv"]);
  expect((await again.json("status")).labelled).toMatchObject([{ image: "day 2/é.csv", classes: [0, 1] }]);
});

test("two studios on one folder keep each other's strokes and classes", async () => {
  const folder = folderWith(THREE_DISCS);
  const [one, two] = await Promise.all([startStudio([folder]), startStudio([folder])]);
  const strokes = [
    [0, 0, 9, 9, 1],
    [20, 20, 29, 29, 0],
    [40, 40, 49, 49, 2],
  ];
  await one.paint("a.csv", boxes(strokes[0]));
  await two.paint("a.csv", boxes(strokes[1]));
  await two.post("classes/add");
  await one.paint("a.csv", boxes(strokes[2]));
  expect(await labelsOf(two, "a.csv")).toEqual(boxes(...strokes));
});

test.each([
  ["0 and 255", [[0], [255]]],
  ["class indexes", [[0], [1], [2]]],
  [
    "a colour a class",
    [
      [0, 0, 0],
      [255, 0, 0],
      [0, 255, 0],
    ],
  ],
])("labels saved as %s keep their classes and their original when one is touched up", async (_, colours) => {
  const last = colours.length - 1;
  const [a, b] = [
    [ALL, [10, 10, 30, 30, 1]],
    [ALL, [40, 10, 60, 30, last]],
  ];
  const files = { "labels/a.png": png(boxes(...a), colours), "labels/b.png": png(boxes(...b), colours) };
  const folder = folderWith({ ...THREE_DISCS, ...files });
  const studio = await startStudio([folder]);
  const touch = [70, 50, 75, 55, last];
  expect((await studio.paint("a.csv", boxes(touch))).status).toBe(200);
  await studio.kill();

  const again = await startStudio([folder]);
  expect(await labelsOf(again, "a.csv")).toEqual(boxes(...a, touch));
  expect(await labelsOf(again, "b.csv")).toEqual(boxes(...b));
  expect(readFileSync(join(folder, "labels", ".originals", "a.png"))).toEqual(
    Buffer.from(files["labels/a.png"]),
  );
  expect(readFileSync(join(folder, "labels", "b.png"))).toEqual(Buffer.from(files["labels/b.png"]));
});

test("255 stays unlabelled when the only file that showed it to be so is painted over", async () => {
  const greys = { 0: [0], 1: [1], 255: [255] };
  const [a, b] = [boxes([0, 0, 9, 9, 0], [20, 20, 30, 30, 1]), boxes([0, 0, 9, 9, 0])];
  const labels = {
    "labels/a.png": png(a, greys),
    "labels/b.png": png(b, greys),
    "labels/classes.txt": "1 disc\n255 ignore\n",
  };
  const folder = folderWith({ ...THREE_DISCS, ...labels });
  const studio = await startStudio([folder]);
  await studio.post("classes/rename", { index: 1, name: "plate" });
  await studio.paint("a.csv", boxes([40, 40, 45, 45, 1]));
  expect(await labelsOf(await startStudio([folder]), "b.csv")).toEqual(b);
});

const corners = [10, 10, 30, 10, 30, 30, 10, 30];
const shape = {
  label: "disc",
  shape_type: "polygon",
  points: [0, 2, 4, 6].map((at) => corners.slice(at, at + 2)),
};
const LABELME = { imagePath: "a.png", imageWidth: WIDTH, imageHeight: HEIGHT, shapes: [shape] };
const COCO = {
  images: [{ id: 1, file_name: "images/a.png", ...grid }],
  categories: [{ id: 1, name: "disc" }],
  annotations: [{ id: 1, image_id: 1, category_id: 1, segmentation: [corners] }],
};

const PICTURE = encodePng({ ...grid, channels: 1, samples: boxes().map((_, pixel) => pixel % 60) });

test.each([
  ["labels/a.json", LABELME, {}],
  ["labels/coco.json", COCO, {}],
  ["labels/a.json", LABELME, { "labels/a.png": PICTURE }],
  ["a.json", LABELME, {}],
])(
  "polygons in %s can be touched up, and their files stay as they are (%#)",
  async (name, contents, others) => {
    const folder = folderWith({ ...THREE_DISCS, [name]: JSON.stringify(contents), ...others });
    const studio = await startStudio([folder]);
    const touch = [70, 50, 75, 55, 1];
    await studio.paint("a.csv", boxes(touch));
    expect(await (await studio.post("classes/rename", { index: 1, name: "plate" })).text()).toContain(
      'as "disc"',
    );
    expect((await studio.post("classes/rename", { index: 0, name: "wall" })).status).toBe(422);
    const again = await startStudio([folder]);
    expect(await labelsOf(again, "a.csv")).toEqual(boxes(ALL, [10, 10, 30, 30, 1], touch));
    expect((await again.json("status")).classes).toEqual(["background", "disc"]);
    expect(JSON.parse(readFileSync(join(folder, name), "utf8"))).toEqual(contents);
    for (const other of Object.keys(others))
      expect(readFileSync(join(folder, other))).toEqual(Buffer.from(PICTURE));
  },
);

test("a label file that cannot be used is named, is never replaced, and blocks no other", async () => {
  const small = encodeLabels({ width: 4, height: 4, indexes: new Uint8Array(16) });
  const folder = folderWith({ ...THREE_DISCS, "labels/a.png": small, "labels/b.png": "not a picture" });
  const studio = await startStudio([folder]);
  expect((await studio.json("status")).labelProblems).toEqual([
    expect.stringContaining("4 × 4"),
    expect.stringContaining("b.png"),
  ]);
  for (const image of ["a.csv", "b.csv"]) expect((await studio.paint(image, STROKES)).status).toBe(422);
  expect(readFileSync(join(folder, "labels", "a.png"))).toEqual(Buffer.from(small));
  expect(readFileSync(join(folder, "labels", "b.png"), "utf8")).toBe("not a picture");
  expect((await studio.paint("c.csv", STROKES)).status).toBe(200);

  rmSync(join(folder, "labels", "b.png"));
  expect((await studio.paint("b.csv", STROKES)).status).toBe(200);
  expect((await studio.json("status")).labelProblems).toHaveLength(1);
});

test("a cut JSON file and an ambiguous name block no other image", async () => {
  const folder = folderWith({
    ...THREE_DISCS,
    "one/d.csv": THREE_DISCS["a.csv"],
    "two/d.csv": THREE_DISCS["b.csv"],
    "labels/b.json": JSON.stringify(LABELME).slice(0, 40),
    "labels/d.json": JSON.stringify(LABELME),
  });
  const studio = await startStudio([folder]);
  expect((await studio.paint("a.csv", STROKES)).status).toBe(200);
  expect((await studio.measure("quick")).jobFailure).toBeUndefined();
  const problems = (await studio.json("status")).labelProblems.join();
  for (const name of ["b.json", "d.json"]) expect(problems).toContain(name);
});

test("a removed image's strokes do not pass to its namesake in a subfolder", async () => {
  const folder = folderWith({ ...THREE_DISCS, "later/a.csv": THREE_DISCS["b.csv"] });
  const studio = await startStudio([folder]);
  await studio.paint("a.csv", STROKES);
  rmSync(join(folder, "a.csv"));
  await studio.until(({ labelProblems }) => labelProblems.length > 0);
  expect(await labelsOf(studio, "later/a.csv")).toEqual(boxes());
});

test("a faulty classes.txt is shown, and painting starts once it is mended", async () => {
  const folder = folderWith({ ...THREE_DISCS, "labels/classes.txt": "1 disc\n1 plate\n" });
  const studio = await startStudio([folder]);
  expect(await (await studio.paint("a.csv", STROKES)).text()).toContain("named twice");
  writeFileSync(join(folder, "labels", "classes.txt"), "1 disc\n");
  expect(await (await studio.paint("a.csv", STROKES)).json()).toMatchObject({
    classes: ["background", "disc"],
    labelProblems: [],
  });
});

test("class numbers never shift, and an image whose strokes are all erased has no label file", async () => {
  const folder = folderWith(THREE_DISCS);
  const studio = await startStudio([folder]);
  await studio.post("classes/add");
  await studio.paint("a.csv", boxes([0, 0, 5, 1, 2]));
  for (const name of ["", "region", "ignore", "background", "two\nlines"]) {
    expect((await studio.post("classes/rename", { index: 2, name })).status).toBe(422);
  }
  for (const index of [1, 2]) expect((await studio.post("classes/remove", { index })).status).toBe(422);
  await studio.paint("a.csv", boxes(), { patch: [0, 5, 2, 255] });
  expect(existsSync(join(folder, "labels", "a.png"))).toBe(false);
  expect(await (await studio.post("classes/remove", { index: 2 })).json()).toMatchObject({
    classes: ["background", "region"],
    labelled: [],
  });
});
