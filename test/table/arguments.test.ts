import { expect, test } from "vitest";
import {
  classificationMetrics,
  gradientAscent,
  gradientDescent,
  infer,
  maximize,
} from "../../src/logistic/index.js";
import { fitTable, readTable } from "../../src/table/index.js";

const TEXT = "x,y\n0,false\n0,false\n0,true\n1,false\n1,true\n1,true\n";
const table = await readTable(TEXT);
const X = [[0], [0], [1], [1]];
const y = [0, 1, 0, 1];

test.each([
  ["no option L2", () => infer(X, y, { L2: 1 })],
  ["no option rate", () => gradientDescent(X, y, { rate: 1 })],
  ["no option cycles", () => gradientAscent(X, y, { cycles: 1 })],
  ["no option step", () => maximize((x) => -x, { step: 1 })],
  ["no option cutoff", () => classificationMetrics(y, y, { cutoff: 0.2 })],
  ["no option lambda", () => fitTable(table, { lambda: 1 })],
  ["an array", () => fitTable(table, { features: "x" })],
  ["used with `solver`", () => fitTable(table, { epochs: 3 })],
  ["gradient-descent", () => fitTable(table, { solver: "newton" })],
])("an option that would have no effect is refused: %s", (message, call) => {
  expect(call).toThrow(message);
});

test("the event may be given as a boolean", () => {
  expect(fitTable(table, { positive: false }).model.classes).toEqual(["true", "false"]);
});

test("a table is read from an ArrayBuffer, but neither from a path nor from rows", async () => {
  expect(await readTable(new TextEncoder().encode(TEXT).buffer)).toEqual(table);
  for (const input of ["data/trial.csv", X])
    await expect(readTable(input)).rejects.toMatchObject({ code: "not-contents" });
});
