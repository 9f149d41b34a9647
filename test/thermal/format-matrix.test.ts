import { expect, test } from "vitest";
import { formatMatrix } from "../../src/thermal/matrix/format-matrix.js";

const textOf = (unit, width, values) =>
  String(
    Buffer.concat([
      ...formatMatrix({ unit, width, height: values.length / width, values: Float32Array.from(values) }),
    ]),
  );

test("degrees are written as toFixed(3) would, across the pieces of a large frame", () => {
  const values = Array.from({ length: 300 * 200 }, (_, i) => Math.fround(1500 * Math.sin(i) ** 3));
  const cells = values.map((value) => value.toFixed(3).replace("-0.000", "0.000"));
  expect(textOf("celsius", 300, values)).toBe(
    cells.map((cell, i) => cell + (i % 300 === 299 ? "\n" : ",")).join(""),
  );
});

test("missing, huge and fractional values keep their meaning", () => {
  expect(textOf("celsius", 2, [Number.NaN, 2 ** 40, 10, -0.05])).toBe("NaN,1099511627776\n10.000,-0.050\n");
  expect(textOf("relative", 6, [0, 1000, -3, 0.1, 2 ** 32, Number.NaN])).toBe(
    "0,1000,-3,0.1,4294967296,NaN\n",
  );
});
