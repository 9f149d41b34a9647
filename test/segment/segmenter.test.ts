import { describe, expect, test } from "vitest";
import { limitThreads } from "../../src/kernels/threads.js";
import { UNLABELLED } from "../../src/labels/index.js";
import { parseSegmenter, segmentFrame, trainSegmenter } from "../../src/segment/index.js";
import { maskOf } from "../../src/segment/postprocess.js";
import { stored } from "./planes.js";
import { iouOn, paintScene, pairScene, several, spotScene, trainBriefly } from "./scenes.js";

const live = { live: true };
const pairs = several(6, 1, pairScene);
const unseenPairs = several(4, 100, pairScene);
const model = trainSegmenter(pairs, { ...live, classes: ["background", "left", "right"] });
const withCode = (code) => expect.objectContaining({ code });

test("classes that differ only by their side are told apart in new frames", () => {
  expect(iouOn(model, unseenPairs)).toBeGreaterThan(0.9);
});

test("the same scene with more pixels gets the same mask, at its own size", () => {
  const large = (width) => (seed) => pairScene(seed, { width, height: 0.75 * width });
  const trained = trainSegmenter([...several(3, 1, large(240)), ...several(3, 4, large(300))], live);
  expect(iouOn(trained, [large(404)(100), large(140)(101)])).toBeGreaterThan(0.9);
});

test("targets of a few pixels are worked on at full size", () => {
  const trained = trainSegmenter(several(8, 1, spotScene), live);
  expect(trained.scale.mostPixels).toBeGreaterThanOrEqual(200 * 150);
  expect(iouOn(trained, several(4, 20, spotScene))).toBeGreaterThan(0.8);
});

test.each([[[-9999]], [[0, 0, 0]], [[-3.4e38, 3.4e38]]])(
  "dead pixels of %j do not hide tiny targets",
  (dead) => {
    const trained = trainSegmenter(several(8, 1, spotScene), live);
    for (const { frame, labels } of several(4, 20, spotScene)) {
      for (const [i, value] of dead.entries()) frame.values[200 * 148 + 2 * i + 2] = value;
      const { mask, confidence } = segmentFrame(trained, frame);
      expect(labels.indexes.filter((index, i) => index && mask.indexes[i]).length).toBeGreaterThanOrEqual(7);
      expect(confidence).not.toBeNaN();
    }
  },
);

test("a few strokes in one image are enough", () => {
  const { frame, labels } = pairScene(1, { right: 1 });
  const row = Math.floor(labels.indexes.indexOf(1) / 64) + 8;
  const indexes = labels.indexes.map((index, i) =>
    [2, row, 45].includes(Math.floor(i / 64)) ? index : UNLABELLED,
  );
  const trained = trainSegmenter([{ frame, labels: { ...labels, indexes } }], live);
  expect(trained.heldOutIoU).toBeNull();
  expect(iouOn(trained, [{ frame, labels }])).toBeGreaterThan(0.8);
});

test("a faint part is taken in once it is painted, as it must be for correcting by hand", () => {
  const [width, height] = [128, 96];
  const inBody = (x, y) => Math.hypot(x - 64, y - 66) < 20;
  const inLimb = (x, y) => Math.abs(x - 64) < 4 && y > 12 && y <= 66;
  const { frame } = paintScene(width, height, 1, (x, y) => [inBody(x, y) ? 10 : inLimb(x, y) ? 0.6 : 0, 0]);
  const stroke = (x, y) =>
    Math.abs(x - 64) < 2 && y > 14 && y < 80 ? 1 : x === 30 || x === 100 || y === 5 ? 0 : UNLABELLED;
  const { labels } = paintScene(width, height, 1, (x, y) => [0, stroke(x, y)]);
  const { mask } = segmentFrame(trainSegmenter([{ frame, labels }], live), frame);
  // Of 195 painted pixels, snapping may round off the three at the stroke's tip.
  expect(
    labels.indexes.filter((index, i) => index === 1 && mask.indexes[i] !== 1).length,
  ).toBeLessThanOrEqual(3);
});

test("a class with no labelled pixel is named, and the others keep their numbers", () => {
  const scene = (seed) => pairScene(seed, { left: 3, right: 1 });
  const trained = trainSegmenter(several(4, 1, scene), { ...live, classes: ["background", "a", "b", "c"] });
  expect(trained.unseenClasses).toEqual(["b"]);
  expect(iouOn(trained, [scene(50)])).toBeGreaterThan(0.9);
  expect(Math.max(...segmentFrame(trained, scene(50).frame, { probabilities: true }).probabilities[2])).toBe(
    0,
  );
});

test("probabilities sum to 1, and the mask is their largest", () => {
  const { mask, probabilities } = segmentFrame(model, pairScene(7, { width: 61, height: 47 }).frame, {
    probabilities: true,
  });
  for (const [i, index] of mask.indexes.entries()) {
    const pixel = probabilities.map((plane) => plane[i]);
    expect(pixel[0] + pixel[1] + pixel[2]).toBeCloseTo(1, 5);
    expect(pixel[index]).toBe(Math.max(...pixel));
  }
});

test("noise alone, or a faint slope, is not stretched into a region", () => {
  for (const slope of [0, 0.01]) {
    const { frame } = paintScene(64, 48, 5, (_, y) => [slope * y, 0]);
    expect(segmentFrame(model, frame).mask.indexes.some(Boolean)).toBe(false);
  }
});

test("pixels with no temperature spoil nothing around them", () => {
  const { frame, labels } = pairScene(100);
  frame.values.fill(Number.NaN, 0, 70).fill(Number.POSITIVE_INFINITY, 3000, 3002);
  expect(iouOn(model, [{ frame, labels }])).toBeGreaterThan(0.9);
  expect(segmentFrame(model, frame).confidence).toBeGreaterThan(0);
});

test.each([
  [1, 1],
  [3, 200],
  [200, 1],
])("a frame of %i × %i gets a mask of that size", (width, height) => {
  const { mask, confidence } = segmentFrame(
    model,
    paintScene(width, height, 1, (x, y) => [(x + y) / 10, 0]).frame,
  );
  expect([mask.width, mask.height, mask.indexes.length]).toEqual([width, height, width * height]);
  expect(confidence).toBeGreaterThanOrEqual(0);
});

test("a frame of another kind gets a low confidence", () => {
  const stripes = paintScene(64, 48, 1, (x, y) => [10 * Number((x + y) % 6 < 3), 0]).frame;
  expect(segmentFrame(model, unseenPairs[0].frame).confidence).toBeGreaterThan(0.7);
  expect(segmentFrame(model, stripes).confidence).toBeLessThan(0.35);
});

test("clean-up drops small parts and fills small holes, but never another class", () => {
  const rows = ["11111000", "10121001", "11111000"];
  const indexes = Array.from(rows.join(""), Number);
  const scores = stored([0, 1, 2].flatMap((k) => indexes.map((index) => Number(index === k))));
  const mask = maskOf(
    scores,
    { width: 8, height: 3 },
    { biases: [0, 0, 0], leastPart: 0.1, largestHole: 0.2 },
  );
  expect(mask.indexes.join("")).toBe(["11111000", "11121000", "11111000"].join(""));
});

describe("with a network", () => {
  const leftOnly = (seed) => pairScene(seed, { right: 0 });
  const train = (options = {}) => trainBriefly(several(6, 1, leftOnly), options);
  const fractions = [];
  const full = train({ onProgress: (fraction) => fractions.push(fraction) });

  test("a class that one image alone shows is still learned", () => {
    const examples = [
      pairScene(1),
      ...several(5, 2, leftOnly).map(({ frame, labels }) => ({
        frame,
        labels: {
          ...labels,
          indexes: labels.indexes.map((index, i) => (frame.values[i] > 27 && !index ? UNLABELLED : index)),
        },
      })),
    ];
    expect(iouOn(trainBriefly(examples), several(3, 100, pairScene))).toBeGreaterThan(0.8);
  });

  test("mirrored views do not teach it the wrong side, and the held-out IoU foretells the real one", () => {
    const iou = iouOn(full, several(4, 100, leftOnly));
    expect(iou).toBeGreaterThan(0.9);
    expect(Math.abs(full.heldOutIoU - iou)).toBeLessThan(0.1);
  });

  test.each([-3e38, -9999, 1e30])(
    "a pixel of %d, which stands for no data, spoils only its own corner",
    (value) => {
      const examples = several(4, 100, leftOnly);
      for (const { frame } of examples) frame.values[frame.values.length - 1] = value;
      expect(iouOn(full, examples)).toBeGreaterThan(0.85);
    },
  );

  test("tiny targets get a slim network, and are found", () => {
    const trained = trainBriefly(several(9, 1, spotScene), {}, 150);
    expect(trained.sources.at(-1).widths).toEqual([1, 1, 1, 2]);
    expect(iouOn(trained, several(4, 20, spotScene))).toBeGreaterThan(0.8);
  });

  test("progress only rises, to 1", () => {
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  });

  test("one thread makes the same model as all, and it survives saving", () => {
    limitThreads(1);
    const text = JSON.stringify(train());
    limitThreads(Number.POSITIVE_INFINITY);
    expect(text === JSON.stringify(full)).toBe(true);
    expect(parseSegmenter(text)).toEqual(JSON.parse(text));
  });
});

test("another seed makes another model", () => {
  expect(trainSegmenter(pairs, { ...live, seed: 2 }).sources).not.toEqual(model.sources);
});

describe("bad input", () => {
  const [{ frame, labels }] = pairs;
  const filled = (index) => [
    { name: "a.png", frame, labels: { ...labels, indexes: labels.indexes.map(() => index) } },
  ];

  test.each([
    ["no-labels", []],
    ["no-labels", filled(UNLABELLED)],
    ["one-class", filled(1)],
    ["label-size", [{ frame, labels: pairScene(1, { width: 32 }).labels }]],
    ["bad-frame", [{ frame: { ...frame, width: 65 }, labels }]],
    ["too-many-classes", [{ frame, labels: { ...labels, indexes: labels.indexes.map((_, i) => i % 40) } }]],
  ])("training refuses with %s", (code, examples) => {
    expect(() => trainSegmenter(examples, live)).toThrow(withCode(code));
  });

  test("a model trained on degrees refuses a plain picture", () => {
    expect(() => segmentFrame(model, { ...frame, unit: "relative", picture: true })).toThrow(
      withCode("not-thermal"),
    );
  });

  const saved = (change) => JSON.stringify({ ...model, ...change });
  test.each([
    ["not-a-model", ""],
    ["not-a-model", "[1, 2]"],
    ["not-a-model", saved({}).slice(0, 500)],
    ["not-a-model", saved({ format: "thermologit-table-model" })],
    ["model-too-new", saved({ version: 3 })],
    ["model-too-large", " ".repeat(2 ** 25 + 1)],
    ["bad-model", saved({ seenClasses: [0, 1, 7] })],
    ["bad-model", saved({ sources: model.sources.slice(1) })],
    ["bad-model", saved({ scale: { ...model.scale, mostPixels: 1e12 } })],
    ["bad-model", saved({ sources: [{ name: "network", widths: [1], weights: ["AAAA"] }] })],
  ])("model file %# is refused with %s, by name", (code, text) => {
    expect(() => parseSegmenter(text, "m.json")).toThrow(
      expect.objectContaining({ code, at: { file: "m.json" } }),
    );
  });
});
