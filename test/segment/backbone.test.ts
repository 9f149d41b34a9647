import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { scoreMasks, UNLABELLED } from "../../src/labels/index.js";
import {
  coveringFrames,
  describeTraining,
  embedFrame,
  needsBackbone,
  parseSegmenter,
  segmentFrame,
  segmentWithBackbone,
  trainWithBackbone,
} from "../../src/segment/index.js";
import { paintScene, several, trainBriefly } from "./scenes.js";

const withCode = (code) => expect.objectContaining({ code });

/** Two like discs in random places. A test's backbone is told which is wanted, and no filter can tell. */
function twinScene(seed, { alone = false } = {}) {
  const random = seededRandom(seed);
  const centres = [16, 48].map((x) => [x + 6 * random() - 3, 14 + 20 * random()]);
  const wanted = (seed + (seed >> 1)) % 2;
  return paintScene(64, 48, seed, (x, y) => {
    const disc = centres.findIndex(([cx, cy]) => Math.hypot(x - cx, y - cy) < 10);
    return [disc === wanted || (disc >= 0 && !alone) ? 10 : 0, Number(disc === wanted)];
  });
}

/** Each patch of 8 × 8 pixels says how much of each of its quarters is wanted. */
function embeddingOf({ width, height, indexes }) {
  const [columns, rows, channels] = [width / 8, height / 8, 384];
  const values = new Float32Array(columns * rows * channels);
  for (const [i, index] of indexes.entries()) {
    const [x, y] = [i % width, Math.floor(i / width)];
    values[((y >> 3) * columns + (x >> 3)) * channels + ((y >> 2) % 2) * 2 + ((x >> 2) % 2)] += index / 16;
  }
  return {
    width: columns,
    height: rows,
    channels,
    values,
    summary: new Float32Array(384),
    size: 448,
    blocks: [12],
  };
}

const embedded = (example) => ({ ...example, embedding: embeddingOf(example.labels) });
const twins = several(9, 1, twinScene).map(embedded);
const unseen = several(4, 100, twinScene).map(embedded);
const iouOn = (model, examples) =>
  scoreMasks(
    examples.map(({ frame, labels, embedding }) => ({
      mask: segmentFrame(model, frame, { embedding }).mask,
      labels,
    })),
  ).iou;

describe("where only the backbone tells the region", () => {
  const model = parseSegmenter(JSON.stringify(trainBriefly(twins)));

  test("the model keeps it, and says why", () => {
    expect(needsBackbone(model)).toBe(true);
    expect(iouOn(model, unseen)).toBeGreaterThan(0.85);
    expect(describeTraining(model)[0]).toMatch(
      /keeps the backbone: held-out IoU was [\d.]+ with it and 0\.\d+ without/,
    );
  });

  test("a frame without its features, or with those of other settings, is refused", () => {
    const [{ frame, embedding }] = unseen;
    expect(() => segmentFrame(model, frame)).toThrow(withCode("needs-backbone"));
    for (const change of [{ size: 644 }, { values: embedding.values.subarray(1) }])
      expect(() => segmentFrame(model, frame, { embedding: { ...embedding, ...change } })).toThrow(
        withCode("bad-embedding"),
      );
  });

  test("`segmentWithBackbone` asks for the model's own settings, on levels from 0 to 1", async () => {
    const [{ frame, embedding }] = unseen;
    const calls = [];
    const backbone = {
      async features({ values }, settings) {
        calls.push([Math.min(...values), Math.max(...values), settings]);
        return embedding;
      },
    };
    const { mask } = await segmentWithBackbone(backbone, model, frame);
    expect(calls).toEqual([[0, 1, { size: 448, blocks: [12] }]]);
    expect(mask).toEqual(
      segmentFrame(model, frame, { embedding: await embedFrame(backbone, frame, model) }).mask,
    );
  });

  test("`teacherOnly` leaves it out all the same", () => {
    expect(needsBackbone(trainBriefly(twins, { teacherOnly: true }, 60))).toBe(false);
  });

  test("a probe of the wrong size is a damaged model", () => {
    const text = JSON.stringify(model).replace('"blocks":[12]', '"blocks":[9,12]');
    expect(() => parseSegmenter(text)).toThrow(withCode("bad-model"));
  });
});

test("from strokes it teaches the network on unlabelled frames, and is then left out", () => {
  const lone = (seed) => embedded(twinScene(seed, { alone: true }));
  const strokes = several(3, 1, lone).map(({ labels, ...example }) => ({
    ...example,
    labels: {
      ...labels,
      indexes: labels.indexes.map((index, i) => (Math.floor(i / 64) % 6 === 0 ? index : UNLABELLED)),
    },
  }));
  const model = trainBriefly(strokes, {
    unlabelled: several(12, 20, lone).map(({ labels, ...rest }) => rest),
  });
  expect(needsBackbone(model)).toBe(false);
  expect(model.training.unlabelled).toBe(10);
  expect(model.heldOutIoU).toBeNull();
  expect(iouOn(model, several(4, 100, lone))).toBeGreaterThan(0.85);
});

test("the backbone is not run for targets of a few pixels", async () => {
  const dot = (seed) =>
    paintScene(200, 150, seed, (x, y) => (Math.hypot(x - 30 * seed, y - 70) < 1.5 ? [5, 1] : [x / 40, 0]));
  const backbone = { features: () => Promise.reject(new Error("It was run.")) };
  expect(needsBackbone(await trainWithBackbone(backbone, several(2, 1, dot), { live: true }))).toBe(false);
});

test("the covering frames are one of each kind, the commonest kind first", () => {
  const kinds = [0, 1, 1, 2, 1, 0, 1];
  const summaries = kinds.map((kind) => Float32Array.from([0, 1, 2], (axis) => Number(axis === kind)));
  expect(coveringFrames(summaries, 3).map((index) => kinds[index])).toEqual([1, 0, 2]);
  expect(coveringFrames(summaries.slice(0, 2), 5)).toHaveLength(2);
});
