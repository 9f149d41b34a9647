import { expect, test } from "vitest";
import { scoreMasks } from "../../src/labels/index.js";
import { mapOf, withCode } from "./maps.js";

const pair = (mask, labels, name?) => ({ name, mask: mapOf(mask), labels: mapOf(labels) });

test("with two classes the score is that of class 1, with pixels pooled before dividing", () => {
  const scores = scoreMasks([pair("1110", "0111", "a"), pair("1000", "1000", "b"), pair("00", "00", "c")]);
  expect(scores).toMatchObject({ iou: 3 / 5, dice: 6 / 8 });
  expect(scores.images.map(({ name, iou }) => [name, iou])).toEqual([
    ["a", 2 / 4],
    ["b", 1],
    ["c", null],
  ]);
});

test("unlabelled pixels count for nothing", () => {
  const { classes } = scoreMasks([pair("1120", "1..1")]);
  expect(classes).toHaveLength(2);
  expect(classes[1]).toMatchObject({ predicted: 1, labelled: 2, shared: 1, iou: 1 / 2 });
});

test("with more classes it is the mean over those that occur", () => {
  const scores = scoreMasks([pair("001122", "011122")], { classes: ["pond", "ice", "ocean", "seal"] });
  expect(scores.classes.map((score) => [score.class, score.iou])).toEqual([
    ["pond", 1 / 2],
    ["ice", 2 / 3],
    ["ocean", 1],
    ["seal", null],
  ]);
  expect(scores.iou).toBeCloseTo((1 / 2 + 2 / 3 + 1) / 3, 12);
});

test("a mask of another size is refused", () => {
  expect(() => scoreMasks([pair("11", "111")])).toThrow(withCode("label-size"));
});

test("runs too long for 16 bits, and runs that end inside a word, are counted in full", () => {
  const mapOf = (from, to) => ({
    width: 501,
    height: 401,
    indexes: new Uint8Array(501 * 401).fill(1, from, to),
  });
  const [, region] = scoreMasks([{ mask: mapOf(3, 140_001), labels: mapOf(70_002, 501 * 401) }]).classes;
  expect(region).toMatchObject({ predicted: 139_998, labelled: 130_899, shared: 69_999 });
});
