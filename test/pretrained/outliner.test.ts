import { afterAll, beforeAll, expect, test } from "vitest";
import { openOutliner } from "../../src/batch/weights/index.js";
import type { ImageView, Outliner } from "../../src/pretrained/index.js";
import { inEllipse, iou, warmEllipses } from "./pictures.js";
import { describeNetwork } from "./weights.js";

const LARGE = [200, 300, 900, 800];
const NEIGHBOUR = [1300, 500, 1700, 1100];
const TINY = [1980, 20, 1994, 30];

describeNetwork("outliner", "outlines", () => {
  const frame = warmEllipses(2000, 1500, [LARGE, NEIGHBOUR, TINY]);
  // A dead pixel and a gap must not take the contrast.
  frame.values.set([-273, 5000, Number.NaN], 100);
  const iouWith = (box, { mask }) => iou(mask, (i) => inEllipse(box, i % 2000, Math.floor(i / 2000)));
  let outliner: Outliner;
  let view: ImageView;
  beforeAll(async () => {
    outliner = await openOutliner();
    view = outliner.view(frame);
  });
  afterAll(() => outliner?.release());

  test("a box gives its object, whichever way it was dragged", async () => {
    const object = await view.outline({ box: LARGE });
    expect(iouWith(LARGE, object)).toBeGreaterThan(0.95);
    expect(object.score).toBeGreaterThan(0.9);
    expect(iou((await view.outline({ box: [900, 800, 200, 300] })).mask, (i) => object.mask[i])).toBe(1);
  });

  test("a click gives its object, and a second one adds or excludes another", async () => {
    const points = [
      { x: 550, y: 550 },
      { x: 1500, y: 800 },
    ];
    const covers = async (clicks) => {
      const { mask } = await view.outline({ points: clicks });
      return points.map(({ x, y }) => mask[y * 2000 + x]);
    };
    expect(iouWith(LARGE, await view.outline({ points: points.slice(0, 1) }))).toBeGreaterThan(0.95);
    expect(await covers(points)).toEqual([1, 1]);
    expect(await covers([points[0], { ...points[1], inside: false }])).toEqual([1, 0]);
  });

  test("an object of 14 pixels in a corner of a large frame needs the closer look", async () => {
    const box = [1977, 17, 1997, 33];
    // A rim of one pixel around it would give 0.73.
    expect(iouWith(TINY, await view.outline({ box }))).toBeGreaterThan(0.75);
    expect(iouWith(TINY, await view.outline({ box }, { zoom: false }))).toBeLessThan(0.7);
  });

  test.each([
    [{}, "Nothing marks"],
    [{ points: [{ x: 5, y: 5, inside: false }] }, "Nothing marks"],
    [{ points: [{ x: 2001, y: 5 }] }, "outside the 2000 × 1500 image"],
    [{ box: [5, 5, 5, 50] }, "covers nothing"],
    [{ box: [2100, 0, 2200, 50] }, "covers nothing"],
    [{ box: [0, 0, 50] }, "covers nothing"],
  ])("refuses %j", (prompt, words) => expect(view.outline(prompt)).rejects.toThrow(words));
});
