import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { scoreMasks } from "../../src/labels/index.js";
import { measureRegions } from "../../src/regions/index.js";
import { FIND_CHOICES } from "../../src/segment/unsupervised/find-choices.js";
import { findRegion } from "../../src/segment/unsupervised/find-region.js";
import { openThermal } from "../../src/thermal/index.js";
import { withCode } from "../labels/maps.js";
import { dataPath, describeRealData } from "../support/real-data.js";
import { animalScene, frameOf, otsuMask } from "./scenes.js";

const disc = (cx, cy, radius) => (x, y) => Math.hypot(x - cx, y - cy) < radius;
const area = ({ mask }) => mask.indexes.reduce((sum, index) => sum + index, 0);

function iouOf(frame, inside, options = {}) {
  const { mask } = findRegion(frame, options);
  const indexes = mask.indexes.map((_, at) => inside(at % mask.width, Math.floor(at / mask.width)));
  return scoreMasks([{ mask, labels: { ...mask, indexes } }]).iou;
}

test.each([
  ["warm", 1, 160],
  ["cold", -1, 160],
  ["warm", 1, 324],
])(
  "beats Otsu's threshold on every %s scene with a gradient and cool extremities (%i, %i wide)",
  (find, sign, width) => {
    for (let seed = 1; seed <= 5; seed++) {
      const { frame, labels } = animalScene(seed + width, { sign, width });
      const [ours, otsu] = [findRegion(frame, { find }).mask, otsuMask(frame, sign)].map(
        (mask) => scoreMasks([{ mask, labels }]).iou,
      );
      expect(ours).toBeGreaterThan(Math.max(0.93, otsu + 0.05));
    }
  },
);

describe("finds the warm subject", () => {
  const [body, other] = [disc(50, 60, 25), disc(120, 60, 8)];
  test.each([
    ["of one pixel", disc(50, 60, 0.5), (warm) => (warm ? 27 : 22)],
    ["that is only 0.5 °C warmer", body, (warm) => (warm ? 22.5 : 22)],
    ["that fills most of the frame", disc(80, 60, 78), (warm, x) => (warm ? 35 : 20 + x / 40)],
    ["on the cold side of a slope", disc(30, 60, 6), (warm, x) => 18 + x / 12 + (warm ? 5 : 0)],
    ["beside ice", body, (warm, x, y) => (warm ? 30 : disc(120, 60, 25)(x, y) ? 0 : 22)],
    [
      "beside a lamp",
      (x, y) => body(x, y) || other(x, y),
      (warm, x, y) => (other(x, y) ? 120 : warm ? 32 : 22),
    ],
    [
      "among pixels without a temperature",
      body,
      (warm, x, y) => ((x + 7 * y) % 31 === 0 || y < 9 ? Number.NaN : warm ? 30 : 22),
    ],
  ])("%s", (_, inside, degrees) => {
    expect(
      iouOf(
        frameOf(160, 120, (x, y) => degrees(inside(x, y), x, y)),
        inside,
      ),
    ).toBeGreaterThan(0.98);
  });

  test.each([
    [8, 6, 0],
    [40, 30, 0],
    [161, 7, 0.05],
    [9, 200, 0.05],
  ])("in a frame of %i × %i with noise %f", (width, height, noise) => {
    const inside = (x, y) => x >= width / 4 && x < width / 2 && y >= height / 3 && y < (2 * height) / 3;
    expect(
      iouOf(
        frameOf(width, height, (x, y) => (inside(x, y) ? 34 : 22), { noise }),
        inside,
      ),
    ).toBe(1);
  });

  test.each([1e-6, 1000])("whatever the scale of relative values (× %f)", (scale) => {
    const { frame, labels } = animalScene(1);
    const { mask } = findRegion({
      ...frame,
      unit: "relative",
      values: frame.values.map((value) => value * scale),
    });
    expect(scoreMasks([{ mask, labels }]).iou).toBeGreaterThan(0.93);
  });
});

test("hotspots are outlined at half their height, also where they are colder than the body beside them", () => {
  const spots = [
    [30, 30, 3, 6],
    [150, 130, 5, 3],
    [290, 210, 6, 20],
  ];
  const degrees = (x, y) =>
    spots.reduce(
      (sum, [cx, cy, sigma, rise]) =>
        sum + rise * Math.exp(-((x - cx) ** 2 + (y - cy) ** 2) / (2 * sigma ** 2)),
      disc(150, 130, 80)(x, y) ? 34 : 18 + x / 60,
    );
  const halfHeight = (x, y) =>
    spots.some(([cx, cy, sigma]) => disc(cx, cy, sigma * Math.sqrt(2 * Math.LN2))(x, y));
  expect(iouOf(frameOf(320, 240, degrees), halfHeight, { find: "hotspots" })).toBeGreaterThan(0.9);
});

test("hotspots in a mottled scene do not come and go with the sensor's noise", () => {
  const mottle = (x, y) => Math.sin(x / 7 + 2 * Math.sin(y / 11)) * Math.sin(y / 9 + Math.sin(x / 13));
  const degrees = (x, y) => (disc(160, 120, 100)(x, y) ? 33 + mottle(x, y) * (0.4 + x / 320) : 20);
  const areas = [1, 2, 3, 4, 5, 6].map((seed) =>
    area(findRegion(frameOf(320, 240, degrees, { seed }), { find: "hotspots" })),
  );
  expect(Math.min(...areas)).toBeGreaterThan(0.8 * Math.max(...areas));
});

describeRealData("hotspots in a video of a nearly still hand", () => {
  test("cover about the same area in every frame", async () => {
    const video = await openThermal(readFileSync(dataPath("cameras", "flir-seq", "t1030sc-8frames.csq")));
    const areas = [];
    for (let i = 0; i < 8; i++) areas.push(area(findRegion(await video.frame(i), { find: "hotspots" })));
    expect(Math.min(...areas)).toBeGreaterThan(0.8 * Math.max(...areas));
  });
});

test("a small spot at 150 °C does not draw the region away from the subject", () => {
  const [body, spot] = [disc(50, 60, 30), disc(125, 40, 11)];
  const frame = frameOf(160, 120, (x, y) => (spot(x, y) ? 150 : body(x, y) ? 33 : 22));
  expect(iouOf(frame, (x, y) => body(x, y) || spot(x, y))).toBeGreaterThan(0.98);
});

test.each(FIND_CHOICES)(
  "finds no %s region in noise, on a bare slope or in a frame without values",
  (find) => {
    for (const degrees of [() => 22, (x) => 20 + x / 20, () => Number.NaN]) {
      const found = findRegion(frameOf(160, 120, degrees), { find, probabilities: true });
      expect(area(found)).toBe(0);
      expect(found.probabilities[0].every((probability) => probability === 1)).toBe(true);
    }
  },
);

test("probabilities come on request, sum to 1 and agree with the mask", () => {
  const { frame } = animalScene(2);
  expect(findRegion(frame).probabilities).toBeUndefined();
  const {
    mask,
    probabilities: [outside, inside],
  } = findRegion(frame, { probabilities: true });
  expect(
    mask.indexes.every(
      (index, at) => index === Number(inside[at] > 0.5) && Math.abs(outside[at] + inside[at] - 1) < 1e-6,
    ),
  ).toBe(true);
  expect(inside.some((probability) => probability > 0.2 && probability < 0.8)).toBe(true);
});

test("noise leaves no specks beside the subject", () => {
  const { frame } = animalScene(4, { width: 320, noise: 0.4 });
  expect(measureRegions(frame, findRegion(frame).mask, { split: true })).toHaveLength(1);
});

test("confidence falls as noise rises", () => {
  const [clear, murky] = [0.05, 1].map((noise) => findRegion(animalScene(3, { noise }).frame).confidence);
  expect(clear).toBeGreaterThan(murky + 0.1);
  expect([clear <= 1, murky >= 0]).toEqual([true, true]);
});

test("an unknown choice is refused", () => {
  expect(() => findRegion(animalScene(1).frame, { find: "hot" })).toThrow(withCode("bad-option"));
});

test("a frame whose values do not fill it is refused", () => {
  const frame = { width: 8, height: 8, values: new Float32Array(60), unit: "celsius" };
  expect(() => findRegion(frame)).toThrow("8 × 8 pixels, but it holds 60");
});
