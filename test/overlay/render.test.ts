import { decode } from "fast-png";
import { describe, expect, test } from "vitest";
import { classRgb } from "../../src/labels/index.js";
import { numberOverlay, renderFrame, renderOverlay } from "../../src/plot/index.js";
import { measureRegions } from "../../src/regions/index.js";
import { palettes } from "../../src/thermal/palettes.js";
import { withCode } from "../labels/maps.js";
import { frameOf } from "../unsupervised/scenes.js";

function open(bytes) {
  const { width, height, data, palette } = decode(bytes);
  const at = (x, y) => palette[data[y * width + x]].slice(0, 3);
  const patch = (left, top, right, bottom) =>
    Array.from({ length: bottom - top }, (_, y) =>
      data.subarray((top + y) * width + left, (top + y) * width + right).join(),
    ).join();
  return { width, height, at, patch };
}

const ramp = frameOf(321, 240, (x) => 20 + x / 16, { noise: 0 });
const maskOf = ({ width, height }, classAt) => ({
  width,
  height,
  indexes: Uint8Array.from({ length: width * height }, (_, at) =>
    classAt(at % width, Math.floor(at / width)),
  ),
});

describe("renderFrame", () => {
  test("bare, it is the grid, from the palette's cold end to its hot one", () => {
    const { width, height, at } = open(renderFrame(ramp, { bare: true }));
    expect([width, height]).toEqual([321, 240]);
    expect([at(0, 0), at(320, 0)]).toEqual([
      [...palettes.iron.subarray(0, 3)],
      [...palettes.iron.subarray(-3)],
    ]);
  });

  test("range and palette decide the colours", () => {
    const { at } = open(renderFrame(ramp, { bare: true, palette: "white-hot", range: [25, 35] }));
    expect([at(70, 0)[0], at(250, 0)[0]]).toEqual([0, 255]);
    expect(Math.abs(at(120, 0)[0] - 255 / 4)).toBeLessThan(1.5);
  });

  test("each tick stands at the colour of its value", () => {
    const { at, height } = open(renderFrame(ramp, { palette: "white-hot", range: [18, 42] }));
    const rows = Array.from({ length: height - 30 }, (_, y) => y + 30).filter(
      (y) => at(321 + 27, y)[0] > 200,
    );
    const degrees = rows.map((y) => 18 + (24 * at(321 + 15, y)[0]) / 255);
    expect(degrees).toEqual([40, 35, 30, 25, 20].map((value) => expect.closeTo(value, 0)));
  });

  test("the bar names its unit, and relative values are never labelled as degrees", () => {
    const unitOf = (frame, options = {}) => open(renderFrame(frame, options)).patch(321, 0, 400, 26);
    const relative = { ...ramp, unit: "relative" };
    const units = [
      unitOf(ramp),
      unitOf(ramp, { fahrenheit: true }),
      unitOf(ramp, { basis: "estimated" }),
      unitOf(relative),
    ];
    expect(new Set(units).size).toBe(4);
    expect(renderFrame(relative, { fahrenheit: true, basis: "estimated" })).toEqual(renderFrame(relative));
  });

  test("one wild pixel does not flatten the scene", () => {
    const wild = { ...ramp, values: ramp.values.with(5, 5000) };
    expect(open(renderFrame(wild, { bare: true, palette: "white-hot" })).at(320, 9)[0]).toBeGreaterThan(100);
  });

  test("a pixel without a value has a colour outside the palette", () => {
    const [red, green] = open(
      renderFrame({ ...ramp, values: ramp.values.with(0, Number.NaN) }, { bare: true, palette: "white-hot" }),
    ).at(0, 0);
    expect(red).not.toBe(green);
  });

  test.each([
    [1, 1, 22],
    [4, 3, Number.NaN],
    [400, 1, 1e30],
  ])("an even frame of %i × %i at %f is drawn", (width, height, value) => {
    const frame = frameOf(width, height, () => value, { noise: 0 });
    expect(
      open(
        renderOverlay(
          frame,
          maskOf(frame, () => 1),
        ),
      ).width,
    ).toBeGreaterThan(300);
  });

  test.each([{ range: [30, 20] }, { palette: "toString" }])("%j is refused", (options) => {
    expect(() => renderFrame(ramp, options)).toThrow(withCode("bad-option"));
  });
});

describe("renderOverlay", () => {
  test("the outline lies just outside the region, and hides not even a single pixel", () => {
    const { at } = open(
      renderOverlay(
        ramp,
        maskOf(ramp, (x, y) => (x === 160 && y === 100 ? 2 : 0)),
      ),
    );
    expect([at(158, 100), at(161, 101), at(160, 98)]).toEqual(new Array(3).fill(classRgb(2)));
    expect([at(160, 100), at(160, 96)]).toEqual([at(160, 0), at(160, 0)]);
  });

  test("where classes meet, each has its colour on its own side, also in an enlarged frame", () => {
    const small = frameOf(100, 50, (x) => x);
    const { at } = open(
      renderOverlay(
        small,
        maskOf(small, (x) => (x < 40 ? 1 : 2)),
      ),
    );
    expect([at(119, 70), at(120, 70)]).toEqual([classRgb(1), classRgb(2)]);
  });

  test("the legend writes each class's name, or its number where the font lacks the letters", () => {
    const legendOf = (name) => {
      const picture = open(
        renderOverlay(
          ramp,
          maskOf(ramp, () => 0),
          { classes: ["background", name] },
        ),
      );
      return picture.patch(0, 240, picture.width, picture.height);
    };
    expect(legendOf("вымя")).not.toBe(legendOf("class 1"));
    expect(legendOf("乳房")).toBe(legendOf("class 1"));
    expect(legendOf("x".repeat(500))).toBe(legendOf("x".repeat(100)));
  });

  test("drawn regions are outlined whole where they overlap, and the hottest pixel is marked but not hidden", () => {
    const rois = [
      {
        name: "outer",
        kind: "box",
        points: [
          [40, 60],
          [200, 200],
        ],
      },
      {
        name: "inner",
        kind: "box",
        points: [
          [100, 100],
          [240, 160],
        ],
      },
    ];
    const frame = { ...ramp, values: ramp.values.with(130 * 321 + 150, 39) };
    const regions = measureRegions(frame, undefined, { rois });
    const plain = open(renderOverlay(frame, undefined));
    const { at } = open(renderOverlay(frame, undefined, { rois, regions }));
    expect([at(200, 120), at(99, 120)]).toEqual(regions.map(({ classIndex }) => classRgb(classIndex)));
    expect(at(150, 130)).toEqual(plain.at(150, 130));
    expect([at(144, 130), at(156, 130), at(150, 124)]).toEqual(new Array(3).fill([236, 239, 244]));
  });

  test("touching objects are parted, and each gets its own number", () => {
    const mask = maskOf(ramp, (x, y) => Number(x >= 60 && x < 260 && y >= 60 && y < 180));
    mask.objects = Uint16Array.from(mask.indexes, (index, at) => index * (at % 321 < 160 ? 1 : 2));
    const overlay = renderOverlay(ramp, mask);
    expect(open(overlay).at(160, 120)).toEqual(classRgb(1));
    const regions = measureRegions(ramp, mask, { split: true });
    const [straight, swapped] = [
      regions,
      regions.map((region) => ({ ...region, part: 3 - region.part })),
    ].map((parts) => open(numberOverlay(overlay, ramp, parts)));
    const [left, right] = [110, 210].map((x) => [x - 4, 114, x + 4, 126]);
    expect(straight.patch(...left)).toBe(swapped.patch(...right));
    expect(straight.patch(...left)).not.toBe(straight.patch(...right));
  });

  test("no part's number covers a digit of the hottest value", () => {
    // The number of the small part would stand just where the value does, below the large one's hottest pixel.
    const mask = maskOf(ramp, (x, y) =>
      Number(x >= 96 && x < 104 && ((y >= 60 && y < 100) || (y >= 128 && y < 136))),
    );
    const frame = { ...ramp, values: ramp.values.with(99 * 321 + 100, 39) };
    const regions = measureRegions(frame, mask, { split: true });
    const overlay = renderOverlay(frame, mask, { regions });
    const [before, after] = [overlay, numberOverlay(overlay, frame, regions)].map(open);
    expect(after.patch(80, 112, 120, 126)).toBe(before.patch(80, 112, 120, 126));
    expect(after.patch(80, 126, 120, 160)).not.toBe(before.patch(80, 126, 120, 160));
  });

  test("a mask of another size is refused", () => {
    expect(() =>
      renderOverlay(
        ramp,
        maskOf({ width: 2, height: 2 }, () => 0),
      ),
    ).toThrow(withCode("label-size"));
  });
});
