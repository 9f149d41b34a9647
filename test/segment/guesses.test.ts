import { expect, test } from "vitest";
import { UNLABELLED } from "../../src/labels/label-map.js";
import { simulateScenes } from "../../src/segment/simulated-scenes.js";
import { FULL } from "../../src/segment/training/efforts.js";
import { trainingSetOf } from "../../src/segment/training/training-set.js";
import { areGuessesSound, withGuesses } from "../../src/segment/training/try-guesses.js";
import { pairScene, several } from "./scenes.js";

/** Keeps the labels along a few columns. */
function asStrokes({ frame, labels }) {
  const spacing = labels.width / 8;
  const indexes = labels.indexes.map((index, i) => ((i % labels.width) % spacing < 2 ? index : UNLABELLED));
  return { frame, labels: { ...labels, indexes } };
}

test.each([
  ["kept for solid regions", several(6, 1, pairScene), true],
  ["dropped for hands, whose cool fingers they would call background", simulateScenes(6, { seed: 3 }), false],
])("labels guessed from strokes are %s", (_, scenes, expected) => {
  const painted = trainingSetOf(scenes.map(asStrokes), undefined, FULL);
  expect(areGuessesSound(painted, withGuesses(painted))).toBe(expected);
});
