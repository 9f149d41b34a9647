import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseSegmenter, segmentFrame } from "../../src/segment/index.js";
import { expectClose } from "./planes.js";
import { pairScene } from "./scenes.js";

// Each pair of fixtures is a model as its format version saved it, and what it predicted then.
// They stand for users' files, so they are never made again.
const fixture = (name) => readFileSync(new URL(`./fixtures/${name}.json`, import.meta.url), "utf8");

test.each([1])("a model of version %i predicts as it did, with and without its networks", (version) => {
  const saved = JSON.parse(fixture(`model-version-${version}`));
  const expected = JSON.parse(fixture(`predictions-version-${version}`));
  for (const [kind, file] of Object.entries({ full: saved, quick: { ...saved, learned: undefined } })) {
    const model = parseSegmenter(JSON.stringify(file));
    const { mask, confidence, probabilities } = segmentFrame(model, pairScene(100).frame, {
      probabilities: true,
    });
    expect(mask.indexes.join("")).toBe(expected[kind].mask.join(""));
    expect(confidence).toBeCloseTo(expected[kind].confidence, 4);
    const sampled = probabilities[1].filter((_, i) => i % 53 === 0);
    expectClose(Array.from(sampled, Math.log), expected[kind].logProbabilities, 1e-3);
  }
});
