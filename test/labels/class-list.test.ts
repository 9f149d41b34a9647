import fc from "fast-check";
import { expect, test } from "vitest";
import { formatClassNames, parseClassNames } from "../../src/labels/index.js";

test.each([
  "0 background\n1 left ear\n2 nez é\n",
  "2 nez é\r\n\r\n 1   left ear ",
  "# classes\n0\tBackground\n1\tleft ear\n2\tnez é",
  "index,name\n1,left ear\n2,nez é",
  '1: "left ear"\n2 = nez é',
  "1. left ear\r2 - nez é",
  "left ear 1\nnez é 2",
  "__ignore__\n_background_\nleft ear\nnez é",
  "1 left ear #ff0000\n2 nez é\n255 void",
  Buffer.from("\ufeff1 left ear\n2 nez é"),
  Buffer.from("\ufeff1 left ear\r\n2 nez é", "utf16le"),
  Buffer.from("1 left ear\n2 nez é", "latin1"),
])("reads classes.txt as typed, form %#", (contents) => {
  expect(parseClassNames(contents)).toEqual(["background", "left ear", "nez é"]);
});

test.each([
  ["0 pond\n1 ice", ["pond", "ice"]],
  ["udder", ["background", "udder"]],
  ["255 udder", ["background", "udder"]],
  ["1 =SUM(A1)\n2 -x\n3 7", ["background", "=SUM(A1)", "-x", "7"]],
  ["", ["background", "class 1"]],
])("%j names %j", (contents, expected) => {
  expect(parseClassNames(contents)).toEqual(expected);
});

test.each([
  ["1 a\n1 b", "row 2: class 1 is named twice"],
  ["1 a\n\n2 a", 'row 3: two classes are named "a"'],
  ["1 a\nb", 'row 2: "b" is not a class number and a name'],
  ["pond\nice", "could be class 0 or class 1"],
  ["1 background\n2 a", "the background is not class 0"],
  ["1 a #ff0000\n2 b #FF0000", "two classes have the colour #ff0000"],
])("%j is refused", (contents, message) => {
  expect(() => parseClassNames(contents)).toThrow(message);
});

test("any names are read back as they were written", () => {
  const piece = fc.constantFrom(...'a1"=-:,# é', "#ff0000", "value=3");
  const names = fc.uniqueArray(fc.string({ unit: piece, minLength: 1, maxLength: 5 }), { minLength: 2 });
  const roundTrip = (classes) => void expect(parseClassNames(formatClassNames(classes))).toEqual(classes);
  fc.assert(fc.property(names, roundTrip), { seed: 1, numRuns: 500 });
});
