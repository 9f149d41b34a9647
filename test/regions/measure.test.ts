import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  connectedParts,
  countPixels,
  fillHoles,
  measureRegions,
  regionTable,
  removeSmallParts,
  runsByClass,
} from "../../src/regions/index.js";
import { mapOf, rowsOf, withCode } from "../labels/maps.js";
import numpy from "./fixtures/numpy.json";
import { recordedFrame as frame, frameOf, nearly } from "./frames.js";

describe("agrees with NumPy and SciPy", () => {
  const mask = mapOf(...numpy.mask);

  test("on whole classes", () => {
    expect(measureRegions(frame, mask, numpy.options)).toMatchObject(nearly(numpy.whole));
  });

  test("with edges shaved", () => {
    expect(measureRegions(frame, mask, { ...numpy.options, shave: 2 })).toMatchObject(
      nearly(numpy.shavedByTwo),
    );
  });

  test("on connected parts", () => {
    const parts = measureRegions(frame, mask, { ...numpy.options, split: true });
    expect(parts.filter(({ classIndex }) => classIndex === 1)).toMatchObject(nearly(numpy.parts));
  });

  test("on the parts and holes of speckle", () => {
    const speckle = mapOf(...numpy.speckle.mask);
    expect(connectedParts(runsByClass(speckle)[1], 4).map(countPixels)).toEqual(numpy.speckle.sizes4);
    expect(connectedParts(runsByClass(speckle)[1]).map(countPixels)).toEqual(numpy.speckle.sizes8);
    expect(rowsOf(fillHoles(speckle, 1))).toEqual(numpy.speckle.filled);
  });
});

test("percentiles are those of a full sort, with ties and outliers", () => {
  const value = fc.oneof(fc.nat(4), fc.float({ noNaN: true, noDefaultInfinity: true }));
  const check = (values) => {
    const mask = mapOf("1".repeat(values.length));
    const percentiles = values.map((_, rank) => (100 * rank) / (values.length - 1));
    const sorted = Float32Array.from(values).sort();
    const [region] = measureRegions(frameOf(mask, values), mask, { percentiles });
    expect(region.percentiles).toEqual(Array.from(sorted, (expected) => expected + 0));
  };
  // With 129 values, every rank is a percentile that floating point holds exactly.
  fc.assert(fc.property(fc.array(value, { minLength: 129, maxLength: 129 }), check), { seed: 3 });
});

describe("on a small frame", () => {
  const mask = mapOf("1102.");
  const frame = frameOf(mask, [30, 40, 20, 25, 99], { time: "2024-05-01T10:00:00" });
  const classes = ["background", "skin", "card", "absent"];

  test("every class but the background has a result, which is plain JSON", () => {
    const regions = measureRegions(frame, mask, { classes });
    expect(regions.map((region) => [region.class, region.pixels, region.mean])).toEqual([
      ["skin", 2, 35],
      ["card", 1, 25],
      ["absent", 0, undefined],
    ]);
    expect(JSON.parse(JSON.stringify(regions))).toStrictEqual(regions);
    expect(measureRegions(frame, mask, { classes: ["pond"] })[0]).toMatchObject({ class: "pond", mean: 20 });
  });

  test("a reference class, by name or number, gives differences", () => {
    const differences = (reference) =>
      measureRegions(frame, mask, { classes, reference }).map(({ difference }) => difference);
    expect(differences("card")).toEqual([10, 0, undefined]);
    expect(differences("0")).toEqual([15, 5, undefined]);
    expect(differences(3)).toEqual([undefined, undefined, undefined]);
  });

  test("in °F, spreads and differences are scaled but not shifted", () => {
    const [skin] = measureRegions(frame, mask, { fahrenheit: true, reference: 2, percentiles: [100] });
    const levels = { mean: 95, median: 95, min: 86, max: 104, hottestMean: 104, percentiles: [104] };
    expect(skin).toMatchObject({ unit: "fahrenheit", ...levels, sd: 9, difference: 18 });
  });

  test("relative values never become °F", () => {
    expect(measureRegions({ ...frame, unit: "relative" }, mask, { fahrenheit: true })[0]).toMatchObject({
      unit: "relative",
      mean: 35,
    });
  });

  test("a class can be measured on a frame read at its own emissivity", () => {
    const classFrames = { 2: frameOf(mask, [0, 0, 0, 28, 0]) };
    expect(
      measureRegions(frame, mask, { classFrames, reference: 2 }).map(({ mean, difference }) => [
        mean,
        difference,
      ]),
    ).toEqual([
      [35, 7],
      [28, 0],
    ]);
  });

  test("a region shaved away, or without temperatures, keeps its row and says where its pixels went", () => {
    expect(measureRegions(frame, mask, { shave: 1e9 })[0]).toMatchObject({ pixels: 0, shaved: 2 });
    const [blank] = measureRegions(frameOf(mask, [Number.NaN, Infinity, 0, 0, 0]), mask);
    expect([blank.pixels, blank.leftOut, blank.mean]).toEqual([0, 2, undefined]);
  });

  test("the table has a cell for each column, and leaves missing values empty", () => {
    const options = {
      classes,
      percentiles: [90],
      hottestPercent: 50,
      reference: "card",
      split: true,
      shave: 0,
    };
    const { columns, cells } = regionTable(options);
    const rows = measureRegions(frame, mask, options).map((region) =>
      Object.fromEntries(cells(region).map((cell, i) => [columns[i], cell])),
    );
    expect(rows[0]).toMatchObject({
      class: "skin",
      part: 1,
      p90: 39,
      hottest_50pct_mean: 40,
      difference: 10,
      hottest_x: 1,
      centroid_x: 0.5,
      box_width: 2,
      time: frame.time,
    });
    expect(rows[2]).toMatchObject({
      class: "absent",
      part: null,
      pixels: 0,
      unit: "celsius",
      mean: null,
      left_out: 0,
    });
  });

  test.each([
    [{ shave: -1 }, "bad-option"],
    [{ percentiles: [101] }, "bad-option"],
    [{ hottestPercent: 0 }, "bad-option"],
    [{ reference: "nose" }, "unknown-class"],
    [{ classFrames: { 1: frameOf(mapOf("0"), [0]) } }, "label-size"],
  ])("%j is refused", (options, code) => {
    expect(() => measureRegions(frame, mask, options)).toThrow(withCode(code));
  });
});

describe("a pair", () => {
  const sides = (...rows) => {
    const mask = mapOf(...rows);
    const frame = frameOf(
      mask,
      mask.indexes.map((_, at) => 20 + (at % mask.width)),
    );
    return measureRegions(frame, mask, { split: true }).map(({ side, leftMinusRight }) => [
      side,
      leftMinusRight,
    ]);
  };
  const none = [undefined, undefined];

  test("gives left minus right, also beside a speck", () => {
    expect(sides("111000111", "111000111", "111000111", "111010111")).toEqual([
      ["left", -6],
      none,
      ["right", -6],
    ]);
  });

  test("is not three parts, nor two that lie one above the other", () => {
    expect(sides("10101")).toEqual([none, none, none]);
    expect(sides("110", "000", "000", "011")).toEqual([none, none]);
  });
});

test("clean-up spares what is larger than its limit, and leaves its input alone", () => {
  const mask = mapOf("11111100", "10100101", "11111100");
  expect(rowsOf(fillHoles(mask, 1, 1))[1]).toBe("11100101");
  expect(rowsOf(removeSmallParts(mask, 1, 2))[1]).toBe("10100100");
  expect(rowsOf(mask)[1]).toBe("10100101");
});
