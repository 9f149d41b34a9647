import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { UNLABELLED } from "../../src/labels/index.js";
import { matchObjects, scoreObjects } from "../../src/regions/index.js";
import {
  describeTraining,
  parseSegmenter,
  renameClasses,
  segmentFrame,
  simulateScenes,
  tileSizeOf,
  trainSegmenter,
} from "../../src/segment/index.js";
import { surveyOf, trainingSetOf } from "../../src/segment/training/training-set.js";
import { iouOn, paintScene, pairScene, several, trainBriefly } from "./scenes.js";

const withValues = (change) => (example) => ({
  ...example,
  frame: { ...example.frame, values: example.frame.values.map(change) },
});

describe("a model of hands at 160 × 120", () => {
  const model = trainSegmenter(simulateScenes(6, { width: 160 }), { live: true });
  const hands = (width) => simulateScenes(3, { width, seed: 9 });
  const usual = iouOn(model, hands(160));

  test("finds them as well on a sensor of 640 × 480", () => {
    expect(tileSizeOf(model)).toEqual({ width: 160, height: 120 });
    expect(usual).toBeGreaterThan(0.85);
    expect(iouOn(model, hands(640))).toBeGreaterThan(usual - 0.05);
  });

  test.each([150, 70, -40])("is not misled by a spot of %i °C on 2% of the frame", (degrees) => {
    const withSpot = withValues((value, i) => (i % 160 < 20 && i < 160 * 20 ? degrees : value));
    expect(iouOn(model, hands(160).map(withSpot))).toBeGreaterThan(usual - 0.05);
  });

  test("can be given other names", () => {
    const renamed = parseSegmenter(JSON.stringify(renameClasses(model, ["background", "palm", "mug"])));
    expect([renamed.classes[1], renamed.unseenClasses]).toEqual(["palm", ["mug"]]);
  });
});

test("from one stroke, a warm disc's mask ends at its edge and has no halo of wall", () => {
  const { frame, labels } = paintScene(80, 60, 1, (x, y) =>
    Math.hypot(x - 40, y - 30) < 14 ? [15, 1] : [0, 0],
  );
  const stroke = (x, y) =>
    Math.abs(y - 30) < 2 && Math.abs(x - 40) < 10 ? 1 : Math.abs(y - 6) < 2 ? 0 : UNLABELLED;
  const strokes = paintScene(80, 60, 1, (x, y) => [0, stroke(x, y)]).labels;
  const model = trainSegmenter([{ frame, labels: strokes }], { live: true });
  expect(iouOn(model, [{ frame, labels }])).toBeGreaterThan(0.95);
});

describe("degrees", () => {
  /** Every other frame is stretched to four times the contrast, noise and all: a part at 60 °C, and not at 30 °C. */
  function partScene(seed) {
    const random = seededRandom(seed);
    const [isHot, cx, cy] = [seed % 2 === 0, 20 + 24 * random(), 16 + 16 * random()];
    const scene = paintScene(64, 48, seed, (x, y) =>
      Math.hypot(x - cx, y - cy) < 10 ? [10, Number(isHot)] : [0, 0],
    );
    return withValues((value) => 20 + (value - 20) * (isHot ? 4 : 1))(scene);
  }

  test("are used where they alone tell the region, and frames without them are then refused", () => {
    const model = parseSegmenter(JSON.stringify(trainBriefly(several(12, 1, partScene))));
    expect(iouOn(model, several(6, 100, partScene))).toBeGreaterThan(0.9);
    expect(describeTraining(model).join()).toContain("uses degrees");
    expect(() => segmentFrame(model, { ...partScene(1).frame, unit: "relative" })).toThrow(
      expect.objectContaining({ code: "not-thermal" }),
    );
  });

  test("are left out where shape is enough, so that a warmer day changes nothing", () => {
    const model = trainBriefly(several(6, 1, pairScene));
    const unseen = several(3, 100, pairScene);
    expect(iouOn(model, unseen.map(withValues((value) => value + 10)))).toBeGreaterThan(0.9);
    // The discs are even, so a mask that is nearly right has nearly their mean.
    expect(model.training.errors.map((error) => error.class)).toEqual(["class 1", "class 2"]);
    for (const { mean } of model.training.errors) expect(Math.abs(mean.bias)).toBeLessThan(0.5);
  });
});

test("objects that touch are parted", () => {
  function rowOfCars(seed) {
    const random = seededRandom(seed);
    const [left, top] = [4 + 8 * random(), 4 + 14 * random()];
    const carAt = (x, y) =>
      x >= left && x < left + 48 && y >= top && y < top + 26 ? 1 + Math.floor((x - left) / 16) : 0;
    const { frame, labels } = paintScene(64, 48, seed, (x, y) =>
      carAt(x, y) ? [10 - Math.abs(((x - left) % 16) - 8) / 2, 1] : [0, 0],
    );
    return {
      frame,
      labels: {
        ...labels,
        objects: Uint16Array.from(labels.indexes, (_, i) => carAt(i % 64, Math.floor(i / 64))),
      },
    };
  }
  const model = parseSegmenter(JSON.stringify(trainBriefly(several(6, 1, rowOfCars))));
  const unseen = several(3, 100, rowOfCars);
  const counts = unseen.flatMap(({ frame, labels }) => matchObjects(segmentFrame(model, frame).mask, labels));
  expect(scoreObjects(counts)).toMatchObject({ predicted: 9, matched: 9 });
  expect(iouOn(model, unseen)).toBeGreaterThan(0.9);
});

describe("held-out folds", () => {
  const foldsOf = (examples) =>
    trainingSetOf(surveyOf(examples, undefined, 1e6), [], { folds: 3, rims: false }).images.map(
      ({ fold }) => fold,
    );

  test("keep neighbours together", () => {
    expect(foldsOf(several(6, 1, pairScene))).toEqual([0, 0, 1, 1, 2, 2]);
  });

  test("keep a group together", () => {
    const examples = several(6, 1, pairScene).map((example, i) => ({ ...example, group: "abaaba"[i] }));
    expect(foldsOf(examples)).toEqual([1, 0, 1, 1, 0, 1]);
  });
});

test("a poor result says what to do next", () => {
  const training = { heldOut: 4, byGroup: true, isQuick: true, unlabelled: 0, backbone: null, errors: [] };
  const model = { ...trainSegmenter([pairScene(1)], { live: true }), training };
  expect(describeTraining({ ...model, heldOutIoU: 0.3 }).at(-1)).toMatch(
    /poor.*without `quick`.*least confident/,
  );
  expect(describeTraining({ ...model, heldOutIoU: 0.8 }).join()).not.toContain("poor");
});
