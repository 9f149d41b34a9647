import fc from "fast-check";
import { expect, test } from "vitest";
import { sweepDisc } from "../../src/studio/page/label/brush.js";
import { applyPatch, invertPatch, patchBetween, patchFits } from "../../src/studio/patch.js";

const map = fc
  .array(fc.constantFrom(0, 1, 2, 255), { minLength: 40, maxLength: 40 })
  .map((it) => Uint8Array.from(it));

test("a patch leads from one map to the other, and its inverse leads back", () => {
  const roundTrip = fc.property(map, map, (before, after) => {
    const patch = patchBetween(before, after);
    const indexes = before.slice();
    expect(patchFits(patch, 40)).toBe(true);
    applyPatch(indexes, patch, 3);
    expect(indexes).toEqual(after);
    applyPatch(indexes, invertPatch(patch), 3);
    expect(indexes).toEqual(before);
  });
  fc.assert(roundTrip, { seed: 1 });
});

test("an undo spares what another tab has painted since", () => {
  const stroke = patchBetween(Uint8Array.of(255, 255, 255), Uint8Array.of(1, 1, 1));
  const indexes = Uint8Array.of(1, 2, 1);
  applyPatch(indexes, invertPatch(stroke), 3);
  expect([...indexes]).toEqual([255, 2, 255]);
});

test("a class that no longer exists is not painted, and the rest of the patch is", () => {
  const indexes = Uint8Array.of(0, 0);
  applyPatch(indexes, patchBetween(indexes, Uint8Array.of(2, 1)), 2);
  expect([...indexes]).toEqual([0, 1]);
});

test.each([
  ["runs past the end", [8, 3, 255, 1]],
  ["goes back over itself", [0, 5, 255, 1, 2, 5, 255, 1]],
  ["is cut short", [0, 1, 255]],
])("a patch that %s does not fit", (_, patch) => {
  expect(patchFits(patch, 10)).toBe(false);
});

function swept(from, to, radius) {
  const pixels = new Set();
  sweepDisc({ width: 200, height: 200 }, from, to, radius, (pixel) => pixels.add(pixel));
  return pixels;
}

test("a stroke covers a rectangle and two half discs", () => {
  const area = 2 * 10 * Math.hypot(120, 50) + Math.PI * 10 ** 2;
  // Only pixels on the rim can be miscounted, and their errors mostly cancel.
  expect(swept([30, 40], [150, 90], 10).size / area).toBeCloseTo(1, 1.7);
});

test("a stroke that leaves the image does not come back in at the other side", () => {
  expect([...swept([190, 100], [260, 100], 4)].every((pixel) => pixel % 200 > 180)).toBe(true);
});

test("the finest brush still paints the pixel under it", () => {
  expect(swept([7.05, 3.05], [7.05, 3.05], 0.01)).toContain(3 * 200 + 7);
});
