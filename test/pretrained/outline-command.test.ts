import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { promptsOf } from "../../src/batch/outline/prompts.js";
import { decodeInstances, decodeLabels } from "../../src/labels/index.js";
import { encodeFrameTiff } from "../../src/thermal/index.js";
import { temporaryFolder, thermologit } from "../support/command.js";
import { inEllipse, iou, warmEllipses } from "./pictures.js";
import { describeNetwork } from "./weights.js";

const [WIDTH, HEIGHT] = [320, 240];
const LEFT = [20, 30, 120, 130];
const RIGHT = [180, 100, 300, 200];

const corners = ([left, top, right, bottom]) => [
  [left, top],
  [right, bottom],
];
const labelMe = (shapes) => JSON.stringify({ shapes, imageWidth: WIDTH, imageHeight: HEIGHT });
const rectangle = (label, box) => ({ label, shape_type: "rectangle", points: corners(box) });

/** Images `a` to `c` of the two ellipses, and these files beside them. */
function study(files) {
  const cwd = temporaryFolder();
  for (const folder of ["images", "boxes", "labels"]) mkdirSync(join(cwd, folder));
  const image = encodeFrameTiff(warmEllipses(WIDTH, HEIGHT, [LEFT, RIGHT]));
  for (const stem of "abc") writeFileSync(join(cwd, "images", `${stem}.tif`), image);
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
  const outline = (...words) => thermologit(["outline", "images", "--out", "labels", ...words], { cwd });
  return { cwd, outline, read: (name) => readFileSync(join(cwd, "labels", name)) };
}

const iouWith = (box, numbers, number) =>
  iou(
    numbers.map((value) => Number(value === number)),
    (i) => inEllipse(box, i % WIDTH, Math.floor(i / WIDTH)),
  );

test("points go to the object of their group, or else to the least box around them", () => {
  const box = (name, bounds, group) => ({ kind: "box", name, group, points: corners(bounds) });
  const spot = (name, x, y, group) => ({ kind: "spot", name, group, points: [[x, y]] });
  const triangle = {
    kind: "polygon",
    name: "cow",
    points: [
      [0, 0],
      [9, 0],
      [0, 9],
    ],
  };
  const { prompts, drawn } = promptsOf([
    spot("background", 150, 150, 7),
    box("cow", [0, 0, 100, 100]),
    box("cow", [10, 10, 30, 30]),
    box("calf", [50, 50, 70, 70], 7),
    spot("cow", 20, 20),
    spot("calf", 80, 80, 7),
    spot("_background_", 90, 5),
    spot("bird", 200, 200),
    spot("background", 210, 200),
    triangle,
  ]);
  expect(
    prompts.map(({ name, points }) => [name, ...points.map(({ x, inside }) => (inside ? x : -x))]),
  ).toEqual([
    ["cow", -90],
    ["cow", 20],
    ["calf", 80, -150],
    ["bird", 200, -210],
  ]);
  expect(drawn).toEqual([triangle]);
});

test("without prompts or without weights, the command says what to do and writes no label", () => {
  const { cwd, outline } = study({});
  expect(outline("--prompts", "boxes").stderr).toContain("Draw a rectangle");
  writeFileSync(join(cwd, "boxes/a.json"), labelMe([rectangle("pipe", LEFT)]));
  const { status, stderr } = outline("--prompts", "boxes", "--models", "empty");
  expect(status).toBe(1);
  expect(stderr).toMatch(/sam2.1-hiera-tiny\/resolve\/main\/model.safetensors.*--models/);
  expect(existsSync(join(cwd, "labels/a.png"))).toBe(false);
});

describeNetwork("outliner", "thermologit outline", () => {
  test("turns LabelMe's boxes and points into labels, past a file that is cut short", () => {
    const { cwd, outline, read } = study({
      "boxes/a.json": labelMe([
        rectangle("pipe", LEFT),
        { label: "valve", shape_type: "point", points: [[240, 150]] },
      ]),
      "boxes/b.json": labelMe([rectangle("pipe", LEFT)]).slice(0, 40),
      "boxes/z.json": labelMe([]),
    });
    const { status, stdout, stderr } = outline("--prompts", "boxes");
    expect(stdout).toContain("2 objects in 1 image");
    expect(stderr).toMatch(/no labels, for 1 image: c.tif.*prompts of z.*Failed: b.tif/s);
    expect(status).toBe(1);
    expect(String(read("classes.txt"))).toBe("0 background\n1 pipe\n2 valve\n");
    const { indexes } = decodeLabels(read("a.png"));
    expect(iouWith(LEFT, indexes, 1)).toBeGreaterThan(0.95);
    expect(iouWith(RIGHT, indexes, 2)).toBeGreaterThan(0.95);
    expect(
      thermologit(["measure", "images/a.tif", "--labels", "labels", "--out", "out"], { cwd }).status,
    ).toBe(0);
  });

  test("numbers the objects of COCO's boxes, and keeps a label that the user made", () => {
    const coco = {
      images: ["a", "b"].map((stem, id) => ({ id, file_name: `${stem}.tif`, width: WIDTH, height: HEIGHT })),
      categories: [{ id: 1, name: "pipe" }],
      annotations: [
        { image_id: 0, category_id: 1, bbox: [20, 30, 100, 100] },
        { image_id: 0, category_id: 1, segmentation: [[180, 100, 300, 100, 300, 200, 180, 200]] },
      ],
    };
    const { outline, read } = study({ "coco.json": JSON.stringify(coco), "labels/b.png": "mine" });
    expect(outline("--prompts", "coco.json", "--instances").stderr).toContain("in the way");
    expect(String(read("b.png"))).toBe("mine");
    const { objects } = decodeInstances(read("a.png"));
    for (const [box, centre] of [
      [LEFT, 80 * WIDTH + 70],
      [RIGHT, 150 * WIDTH + 240],
    ])
      expect(iouWith(box, objects, objects[centre])).toBeGreaterThan(0.95);
  });
});
