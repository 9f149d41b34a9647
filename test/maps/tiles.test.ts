import fc from "fast-check";
import { expect, test } from "vitest";
import { addTile, createBand, decideRows } from "../../src/batch/maps/blend.js";
import { withCorrection } from "../../src/batch/maps/map-mask.js";
import { spansAlong } from "../../src/batch/maps/tiling.js";
import { runMaskOf, UNLABELLED } from "../../src/labels/index.js";

test("tiles run from edge to edge, and overlap by a quarter or more", () => {
  const covers = (length, tile) => {
    const spans = spansAlong(length, tile);
    expect([spans[0].start, spans.at(-1).start + spans.at(-1).length]).toEqual([0, length]);
    for (const [i, { start, shared }] of spans.slice(1).entries()) {
      expect(shared).toBe(spans[i].start + tile - start);
      expect(shared).toBeGreaterThanOrEqual(Math.floor(tile / 4));
      expect(shared).toBeLessThan(tile);
    }
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 3000 }), fc.integer({ min: 16, max: 700 }), covers), {
    seed: 1,
  });
});

/** Blends two tiles of 16 × 1 pixels that share 4, each given as its probabilities of class 1 and its objects. */
function blended(...tiles) {
  const band = createBand({ width: 28, height: 1 }, 2);
  for (const [i, column] of spansAlong(28, 16).entries()) {
    const [chances, objects] = tiles[i];
    const probabilities = [Float32Array.from(chances, (p) => 1 - p), Float32Array.from(chances)];
    addTile(
      band,
      { probabilities, objects: objects && Uint16Array.from(objects, Number) },
      16,
      column,
      spansAlong(1, 1)[0],
    );
  }
  const { indexes, objects } = decideRows(band, 1, new Float32Array(28));
  return [indexes.join(""), objects?.join("")];
}

test("where tiles differ, the surer one reaches further", () => {
  // At the shared pixels the first tile weighs 7/8, 5/8, 3/8 and 1/8.
  const [indexes] = blended([Array(16).fill(1)], [Array(16).fill(0.3)]);
  expect(indexes).toBe("1".repeat(15) + "0".repeat(13));
});

test("an object keeps its number across tiles, and one that touches it keeps another", () => {
  const [, objects] = blended(
    [Array(16).fill(1), "1111111111222223"],
    [Array(16).fill(1), "9995555555444444"],
  );
  expect(objects).toBe("1111111111222223333333444444");
});

test("a correction changes only what it paints, and leaves objects their other pixels", () => {
  const size = { width: 6, height: 1 };
  const maskOf = (indexes, objects) => runMaskOf({ ...size, indexes: Uint8Array.from(indexes), objects });
  const mask = maskOf([1, 1, 1, 1, 0, 0], Uint16Array.of(1, 1, 2, 2, 0, 0));
  const { classes, objects } = withCorrection(
    mask,
    maskOf([0, UNLABELLED, 1, UNLABELLED, UNLABELLED, 1]),
    size,
  );
  const spans = (runs) => runs.map(({ start, end }) => `${start}-${end}`).join();
  expect(classes.map(spans)).toEqual(["0-1,4-5", "1-4,5-6"]);
  const ofClass = objects.filter(({ classIndex }) => classIndex === 1);
  expect(ofClass.map(({ number, runs }) => [number, spans(runs)])).toEqual([
    [1, "1-2"],
    [2, "2-4"],
    [0, "5-6"],
  ]);
});
