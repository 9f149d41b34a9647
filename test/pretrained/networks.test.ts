import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { findWeights } from "../../src/batch/weights/folder.js";
import { openBackbone } from "../../src/batch/weights/index.js";
import { type Backbone, loadBackbone, loadOutliner, WEIGHTS } from "../../src/pretrained/index.js";
import { pictureTensor } from "../../src/pretrained/picture.js";
import { type Candidate, createSam } from "../../src/pretrained/sam/network.js";
import { readWeights } from "../../src/pretrained/weights.js";
import recorded from "./fixtures/pytorch.json";
import { wavyPicture } from "./pictures.js";
import { describeNetwork } from "./weights.js";

/** Against the values that bench/peers/record_pretrained.py took at this stride. */
const errorsOf = (values, expected) => expected.map((value, i) => values[(i * 7919) % values.length] - value);
const largest = (errors) => Math.max(...errors.map(Math.abs));

/** Values reach 20, and float32 sums in another order differ by a few parts in a million. */
const ROUNDING = 1e-3;

test.each([
  ["backbone", loadBackbone],
  ["outliner", loadOutliner],
])("the %s refuses bytes that are not its makers' file", async (name, load) => {
  const page = new TextEncoder().encode("<html>Not found</html>");
  await expect(load(page)).rejects.toMatchObject({ code: "wrong-weights" });
  await expect(load(new ArrayBuffer(WEIGHTS[name].bytes))).rejects.toThrow("SHA-256");
});

describeNetwork("backbone", "DINOv2", () => {
  let backbone: Backbone;
  beforeAll(async () => {
    backbone = await openBackbone({ precision: "float32" });
  });
  afterAll(() => backbone?.release());

  test.each(recorded.backbone)("gives PyTorch's features for $options", async (expected) => {
    const features = await backbone.features(wavyPicture(...expected.picture), expected.options);
    expect([features.height, features.width]).toEqual(expected.grid);
    expect(features.channels).toBe(384 * expected.options.blocks.length);
    expect(largest(errorsOf(features.values, expected.values))).toBeLessThan(ROUNDING);
    expect(largest(errorsOf(features.summary, expected.summary))).toBeLessThan(ROUNDING);
  });

  test("in 8 bits is within a tenth of PyTorch's features, and not the same", async () => {
    const [{ picture, options, values }] = recorded.backbone;
    const rounded = await openBackbone({ precision: "int8" });
    const features = await rounded.features(wavyPicture(...picture), options);
    await rounded.release();
    const relative = Math.hypot(...errorsOf(features.values, values)) / Math.hypot(...values);
    expect(relative).toBeLessThan(0.1);
    expect(relative).toBeGreaterThan(ROUNDING);
  });

  test("answers calls that overlap as it does one by one", async () => {
    const run = (width) => backbone.features(wavyPicture(width, 40), { size: 56, blocks: [3] });
    expect(await Promise.all([run(40), run(80)])).toEqual([await run(40), await run(80)]);
  });

  test.each([
    [{ size: 0 }, "`size`"],
    [{ size: 1e5 }, "`size`"],
    [{ blocks: [] }, "`blocks`"],
    [{ blocks: [13] }, "`blocks`"],
  ])("refuses %j", (options, name) =>
    expect(backbone.features(wavyPicture(8, 8), options)).rejects.toThrow(name),
  );

  test.each([
    ["degrees", new Float32Array(4).fill(21.5)],
    ["a gap", Float32Array.of(0, 1, Number.NaN, 0)],
    ["too few values", new Float32Array(3)],
  ])("refuses a picture with %s", (_, values) =>
    expect(backbone.features({ width: 2, height: 2, values })).rejects.toMatchObject({ code: "bad-picture" }),
  );
});

describeNetwork("outliner", "SAM 2.1", () => {
  test("gives PyTorch's masks and scores for a box, and then for clicks on that mask", async () => {
    const weights = await readWeights(WEIGHTS.outliner, readFileSync(findWeights(WEIGHTS.outliner, {})));
    const sam = await createSam(weights, { precision: "float32" });
    const embedding = await sam.encode(pictureTensor(wavyPicture(320, 240)));
    let previous: Candidate | undefined;
    for (const { points, roles, logits, scores } of recorded.outliner) {
      const cues = points.map(([x, y], i) => ({ x, y, role: roles[i] }));
      const candidates = await sam.decode(embedding, cues, previous);
      expect(
        largest(
          errorsOf(
            candidates.flatMap((candidate) => [...candidate.logits]),
            logits,
          ),
        ),
      ).toBeLessThan(ROUNDING);
      expect(largest(candidates.map(({ score }, i) => score - scores[i]))).toBeLessThan(ROUNDING);
      previous = candidates[0];
    }
    await sam.release();
  });
});
