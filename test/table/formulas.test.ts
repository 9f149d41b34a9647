import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { designMatrix, fitTable, parseTableModel, predictTable } from "../../src/table/index.js";

// The same rows as in fixtures/formulas.R.
const ROWS = Array.from({ length: 48 }, (_, i) => ({
  y: ((i * 7) % 3) % 2,
  age: 18 + ((i * 13) % 37),
  dose: 0.5 + ((i * 5) % 11),
  race: ["black", "other", "white"][i % 3],
  site: "ab"[Math.floor(i / 3) % 2],
  rank: (Math.floor(i / 6) % 4) + 1,
}));
const MIXED = ROWS.map((row, i) => ({ ...row, y: Number((i * 37) % 11 < 5) }));
const { designs } = JSON.parse(readFileSync(new URL("fixtures/formulas.json", import.meta.url), "utf8"));

test.each(designs)("$formula has R's design matrix", ({ formula, rows }) => {
  const { X } = designMatrix(ROWS, { formula });
  const found = [0, 7, 17, 46].map((row) => [...X.data.subarray(row * X.columns, (row + 1) * X.columns)]);
  expect(found).toEqual(rows.map((row) => row.map((value) => expect.closeTo(value, 8))));
});

test("terms are named by column and level, main effects first", () => {
  const { termNames } = designMatrix(ROWS, {
    formula: "y ~ race*dose + ns(age, 2)",
    reference: { race: "white" },
  });
  expect(termNames).toEqual([
    "race=black",
    "race=other",
    "dose",
    "ns(age, 2)1",
    "ns(age, 2)2",
    "race=black:dose",
    "race=other:dose",
  ]);
});

test.each(["`birth weight`", "'birth weight'", '"birth weight"', "Birth_Weight"])(
  "%s names a column",
  (name) => {
    const rows = ROWS.map(({ y, age }) => ({ y, "birth weight": age }));
    expect(designMatrix(rows, { formula: `y ~ ${name}` }).termNames).toEqual(["birth weight"]);
  },
);

test("a saved model takes raw columns, and keeps the knots of the fit whatever the new rows are", () => {
  const fit = fitTable(MIXED, { formula: "y ~ ns(age, 3) + race * log(dose) + offset(rank / 4)" });
  const model = parseTableModel(JSON.stringify(fit.model));
  for (const row of [0, 13])
    expect(predictTable(model, [MIXED[row]]).probabilities[1]).toBeCloseTo(fit.fitted.probabilities[row], 12);
  // At the maximum, the probabilities add up to the number of events.
  const sum = (values) => values.reduce((total, value) => total + value);
  expect(sum(fit.fitted.probabilities)).toBeCloseTo(sum(MIXED.map(({ y }) => y)), 5);
  expect(predictTable(model, [{ ...MIXED[0], dose: 0 }]).refused[0].reason).toContain("no finite value");
});

test("the outcome may be a comparison, whose column is then no feature", () => {
  const { y, termNames } = designMatrix(ROWS, { formula: "age >= 40 ~ . - race - site" });
  expect([[...y], termNames]).toEqual([ROWS.map(({ age }) => Number(age >= 40)), ["y", "dose", "rank"]]);
});

test("a sum of three thousand columns is read", () => {
  const names = Array.from({ length: 3000 }, (_, j) => `x${j}`);
  const rows = [0, 1].map((y) => ({ y, ...Object.fromEntries(names.map((name) => [name, y])) }));
  expect(designMatrix(rows, { formula: `y ~ ${names.join(" + ")}` }).termNames).toEqual(names);
});

test.each([
  ["age + dose", "bad-formula", /one ~/],
  ["y ~ age +", "bad-formula", /missing at the end/],
  ["y ~ age dose", "bad-formula", /"dose" is out of place at character 9/],
  ["y ~ age^2", "bad-formula", /I\(age\^2\)/],
  ["y ~ 2 * age", "bad-formula", /is no term/],
  ["y ~ constructor(age)", "bad-formula", /constructor is unknown/],
  ["y ~ process.exit(1)", "bad-formula", /is unknown/],
  ["y ~ log(age, 2)", "bad-formula", /wrong arguments/],
  ["y ~ log(ns(age, 2))", "bad-formula", /inside another function/],
  ["y ~ ns(rank, 9)", "bad-formula", /too few different values/],
  ["y ~ factor(rank) + log(rank)", "bad-formula", /both as a number and as a category/],
  [`y ~ ${"(".repeat(999)}age`, "bad-formula", /nest too deeply/],
  ["y ~ weight", "no-such-column", /"weight"/],
  ["y ~ y + age", "bad-option", /two roles/],
  ["y ~ log(race)", "stray-word", /column "race"/],
  ["y ~ log(rank - 1)", "not-finite", /row 1: log\(rank - 1\) is infinite/],
  ["y ~ relevel(race, 'green')", "no-such-level", /"black", "other", "white"/],
  ["y ~ 1", "no-features", /No column/],
])("%s is refused as %s", (formula, code, message) => {
  expect(() => designMatrix(ROWS, { formula })).toThrow(
    expect.objectContaining({ code, message: expect.stringMatching(message) }),
  );
});
