import { expect, test } from "vitest";
import { measureRegions, nameParts } from "../../src/regions/index.js";

const [WIDTH, HEIGHT] = [240, 20];

/** Each frame is a list of squares, as a left edge or [left edge, side]. Returns their parts' numbers, in that order. */
function numbersThrough(...frames) {
  let remembered = "{}";
  return frames.map((squares) => {
    const indexes = new Uint8Array(WIDTH * HEIGHT);
    const boxes = squares.map((square) => [square].flat());
    for (const [left, side = 8] of boxes) {
      for (let y = 0; y < side; y++) indexes.fill(1, y * WIDTH + left, y * WIDTH + left + side);
    }
    const size = { width: WIDTH, height: HEIGHT };
    const frame = { ...size, values: new Float32Array(indexes.length), unit: "celsius" };
    const measured = measureRegions(frame, { ...size, indexes }, { split: true });
    const { regions, series } = nameParts(measured, JSON.parse(remembered));
    remembered = JSON.stringify(series);
    expect(regions).toHaveLength(Math.max(1, squares.length));
    return boxes.map(([left]) => regions.find(({ box }) => box.x === left).part);
  });
}

test.each([
  [
    "the middle one is missing for a frame",
    [
      [20, 60, 100],
      [20, 100],
      [20, 60, 100],
    ],
    [
      [1, 2, 3],
      [1, 3],
      [1, 2, 3],
    ],
  ],
  [
    "the first one is missing and all drift",
    [
      [20, 60, 100],
      [65, 105],
      [30, 70, 110],
    ],
    [
      [1, 2, 3],
      [2, 3],
      [1, 2, 3],
    ],
  ],
  [
    "a part appears between two",
    [
      [20, 100],
      [20, 60, 100],
    ],
    [
      [1, 2],
      [1, 3, 2],
    ],
  ],
  [
    "one leaves as another comes",
    [
      [20, 60],
      [60, 100],
    ],
    [
      [1, 2],
      [2, 3],
    ],
  ],
  ["all are missing for a frame", [[20, 60], [], [60]], [[1, 2], [], [2]]],
  [
    "the camera jumps",
    [
      [20, 60, 100],
      [55, 95, 135],
    ],
    [
      [1, 2, 3],
      [1, 2, 3],
    ],
  ],
  [
    "the camera pans while one is missing",
    [[20, 60], [30], [40], [50], [60, 100]],
    [[1, 2], [1], [1], [1], [1, 2]],
  ],
  [
    "one walks while another stays",
    [
      [20, 200],
      [35, 200],
      [50, 200],
    ],
    [
      [1, 2],
      [1, 2],
      [1, 2],
    ],
  ],
  [
    "a speck lands where a large part was",
    [
      [[40, 16]],
      [
        [44, 1],
        [46, 16],
      ],
    ],
    [[1], [2, 1]],
  ],
  [
    "a small part is close to a missing one",
    [
      [
        [20, 4],
        [30, 4],
      ],
      [[30, 4]],
    ],
    [[1, 2], [2]],
  ],
])("numbers stay put when %s", (_, frames, expected) => {
  expect(numbersThrough(...frames)).toEqual(expected);
});

test("what is remembered of a noisy series stays bounded", () => {
  let series = {};
  for (let frame = 0; frame < 600; frame++) {
    const speck = {
      classIndex: 1,
      part: 1,
      pixels: 1,
      leftOut: 0,
      shaved: 0,
      centroid: { x: 50 * frame, y: 0 },
    };
    series = nameParts([speck], series).series;
  }
  expect(series[1].partsNamed).toBe(600);
  expect(series[1].tracks.length).toBeLessThan(300);
});

/** How many of the parts, each `[name, x, y]`, got the number of another part, and how many kept their own. */
function linksThrough(frames) {
  const links = { right: 0, wrong: 0 };
  const names = new Map();
  let series = {};
  for (const parts of frames) {
    const measured = parts.map(([name, x, y], i) => ({
      name,
      classIndex: 1,
      part: i + 1,
      pixels: 400,
      leftOut: 0,
      shaved: 0,
      centroid: { x, y },
    }));
    const named = nameParts(measured, series);
    series = named.series;
    for (const { name, part } of named.regions) {
      if (names.has(part)) links[names.get(part) === name ? "right" : "wrong"]++;
      names.set(part, name);
    }
  }
  return links;
}

const flightOverPlots = (step) =>
  Array.from({ length: 5 }, (_, frame) =>
    Array.from({ length: 400 }, (_, plot) => [plot, 40 * (plot >> 2) - frame * step, 70 * (plot & 3)]).filter(
      ([, x]) => x >= 0 && x < 640,
    ),
  );

test("plots keep their numbers under a still camera, and are never linked wrongly through a flight", () => {
  expect(linksThrough(flightOverPlots(0))).toEqual({ right: 4 * 64, wrong: 0 });
  for (const step of [37, 45, 100, 113]) expect(linksThrough(flightOverPlots(step)).wrong).toBe(0);
});

test("a part that could be either of two gets a new number", () => {
  expect(numbersThrough([20, 44, 200], [32, 200])).toEqual([
    [1, 2, 3],
    [4, 3],
  ]);
});

test("parts in unrelated views are not linked", () => {
  const scattered = (frame) =>
    Array.from({ length: 30 }, (_, i) => [
      `${frame} ${i}`,
      300 * Math.sin((i + 31 * frame) ** 2),
      250 * Math.cos((i + 37 * frame) ** 3),
    ]);
  expect(linksThrough([0, 1, 2, 3, 4, 5].map(scattered)).wrong).toBe(0);
});
