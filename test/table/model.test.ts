import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  fitTable,
  neededColumns,
  parseTableModel,
  predictTable,
  readTable,
  summarizeFit,
} from "../../src/table/index.js";

// Of the four rows with x = 0 one is an event, and of those with x = 1, three: the odds are 1/3 and 3.
const ROWS = [
  [0, 0],
  [0, 0],
  [0, 0],
  [0, 1],
  [1, 0],
  [1, 1],
  [1, 1],
  [1, 1],
];
const csv = (header, row, rows = ROWS) => [header, ...rows.map(([x, y], i) => row(x, y, i))].join("\n");
const T = csv("x,y", (x, y) => `${x},${y}`);
const LOG_3 = Math.log(3);

const fitText = async (text, options?) => fitTable(await readTable(text), options);
const summary = async (text, options?) => summarizeFit(await fitText(text, options));
const predict = async (model, text, options?) =>
  predictTable(model, await readTable(text, { expectedNames: neededColumns(model) }), options);
const near = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits));
const estimates = ({ terms }) => terms.map((term) => term.estimate);
const events = ({ probabilities }) => [...probabilities].filter((_, i) => i % 2);

describe("the two-by-two table", () => {
  test.each([
    [0, 1],
    ["FALSE", "TRUE"],
    ["no", "yes"],
    [1, 2],
    [9, 10],
  ])(
    "with the labels %s and %s, and rows reversed, gives the log odds and predicts in those labels",
    async (...labels) => {
      const fitted = await fitText(csv("x,y", (x, y) => `${x},${labels[y]}`, ROWS.toReversed()));
      const { terms, positive } = summarizeFit(fitted);
      expect(estimates({ terms })).toEqual(near([-LOG_3, 2 * LOG_3]));
      // Woolf's formula: the root of the summed reciprocal counts.
      expect(terms.map((term) => term.standardError)).toEqual(near([Math.sqrt(4 / 3), Math.sqrt(8 / 3)]));
      expect([positive, (await predict(fitted.model, "x\n0\n1")).labels]).toEqual([labels[1], labels]);
    },
  );

  test.each([
    ["5000000", "5020000"],
    ["0", "1e-100"],
  ])("with x at %s and %s predicts 0.25 and 0.75", async (...xs) => {
    const { model } = await fitText(csv("x,y", (x, y) => `${xs[x]},${y}`));
    const saved = parseTableModel(JSON.stringify(model));
    expect(events(await predict(saved, `x\n${xs.join("\n")}`))).toEqual(near([0.25, 0.75]));
  });

  test("with a column 1 − x names it redundant, and x keeps its estimate", async () => {
    const { redundant, terms } = await summary(csv("x,other,y", (x, y) => `${x},${1 - x},${y}`));
    expect([redundant, terms[1].estimate, terms[2].estimate]).toEqual([
      ["other"],
      ...near([2 * LOG_3]),
      null,
    ]);
  });

  test.each([undefined, "balanced"])(
    "as weighted rows, with class weights %s, gives the same",
    async (classWeights) => {
      const found = await summary("x,y,n\n0,0,3\n0,1,1\n1,0,1\n1,1,3", { weights: "n", classWeights });
      expect(estimates(found)).toEqual(near([-LOG_3, 2 * LOG_3]));
      expect(found.metrics.confusion).toEqual([
        [3, 1],
        [1, 3],
      ]);
    },
  );

  test("with the event weighted 3 has its odds tripled", async () => {
    const found = await summary(
      csv("x,y", (x, y) => `${x},${y ? "a" : "b"}`),
      { positive: "a", classWeights: { a: 3 } },
    );
    expect([found.classes, estimates(found)]).toEqual([["a", "b"], near([0, 2 * LOG_3])]);
  });

  test("with an offset of x/2 has a slope less by 1/2, and predicts the same", async () => {
    const text = csv("x,known,y", (x, y) => `${x},${x / 2},${y}`);
    const fitted = await fitText(text, { offset: "known" });
    expect(estimates(summarizeFit(fitted))).toEqual(near([-LOG_3, 2 * LOG_3 - 0.5]));
    expect(events(await predict(fitted.model, "known,x\n0,0\n0.5,1"))).toEqual(near([0.25, 0.75]));
  });

  test("keeps its threshold in the model, unless predict is given another", async () => {
    const { model, metrics } = await fitText(T, { threshold: 0.2 });
    expect([metrics.recall, (await predict(model, "x\n0\n1")).labels]).toEqual([1, [1, 1]]);
    expect((await predict(model, "x\n0\n1", { threshold: 0.8 })).labels).toEqual([0, 0]);
  });

  test("has the Wald interval estimate ± z · SE at the level asked for, and a profile interval apart from it", async () => {
    const reach = 1.6448536 * Math.sqrt(8 / 3);
    const [wald, profile] = await Promise.all(
      ["wald", "profile"].map((intervals) => summary(T, { intervals, level: 0.9 })),
    );
    expect(wald.terms[1].interval).toEqual(near([2 * LOG_3 - reach, 2 * LOG_3 + reach]));
    expect(profile.terms[1].interval[1]).toBeGreaterThan(wald.terms[1].interval[1] + 0.1);
  });

  test("under L1 loses its slope once the strength passes the gradient at zero, 1/8", async () => {
    expect((await summary(T, { l1: 0.13 })).terms[1]).toMatchObject({ estimate: 0, p: null });
    expect((await summary(T, { l1: 0.12 })).terms[1].estimate).toBeGreaterThan(0);
  });

  test("under L2 has the slope w at which the gradient (σ(w/2) − 3/4)/2 + l2·w is zero", async () => {
    const w = (await summary(T, { l2: 0.1 })).terms[1].estimate;
    expect((1 / (1 + Math.exp(-w / 2)) - 0.75) / 2 + 0.1 * w).toBeCloseTo(0, 5);
  });

  test.each([
    ["columns", csv("x,y", (x, y) => `${1000 * x},${y}`)],
    ["LIBSVM", csv("", (x, y) => (x ? `${y} 1:1000` : y))],
  ])("in other units, as %s, is penalised by its variance, 1/4, when standardised", async (_, text) => {
    const [, slope] = estimates(await summary(text, { l2: 0.4, standardize: true }));
    expect(1000 * slope).toBeCloseTo((await summary(T, { l2: 0.1 })).terms[1].estimate, 5);
  });

  test("takes one step of gradient ascent from ones", async () => {
    const [low, high] = [1, 2].map((z) => 1 / (1 + Math.exp(-z)));
    const found = await summary(T, { solver: "gradient-ascent", learningRate: 0.1, epochs: 1 });
    expect(estimates(found)).toEqual(
      near([1 + 0.1 * (4 - 4 * low - 4 * high), 1 + 0.1 * (3 - 4 * high)], 12),
    );
  });

  test("starts gradient descent where the seed says", async () => {
    const [a, b, c] = await Promise.all(
      [1, 1, 2].map((seed) => summary(T, { solver: "gradient-descent", epochs: 1, seed })),
    );
    expect(estimates(a)).toEqual(estimates(b));
    expect(estimates(a)).not.toEqual(estimates(c));
  });

  test("is fitted at the penalty that cross-validation chose", async () => {
    const text = csv("x,y", (x, y) => `${x},${y}`, Array(5).fill(ROWS).flat());
    const chosen = await summary(text, { cv: 4, l1Ratio: 1 });
    expect(chosen).toMatchObject({ l2: 0, standardized: true, crossValidation: { folds: 4, l1: chosen.l1 } });
    // x has the standard deviation 1/2, so the lasso's optimum has σ(w/2) = 3/4 − l1.
    expect(1 / (1 + Math.exp(-chosen.terms[1].estimate / 2))).toBeCloseTo(0.75 - chosen.l1, 4);
  });
});

test("separation is named, and Firth's method adds a half to each count", async () => {
  const text = "x,y\n0,0\n0,0\n1,1\n1,1";
  expect(await summary(text)).toMatchObject({
    status: "separated",
    separated: expect.arrayContaining(["x"]),
  });
  expect(estimates(await summary(text, { firth: true }))).toEqual(near([Math.log(0.2), Math.log(25)]));
});

test("with three classes each is set against the first, and predicted at its share of the group", async () => {
  const text = `g,y\n${["p,a", "p,a", "p,b", "p,c", "q,a", "q,b", "q,c", "q,c", "q,c"].join("\n")}`;
  const fitted = await fitText(text, { target: "y" });
  expect(summarizeFit(fitted).terms[3]).toMatchObject({
    class: "c",
    name: "g=q",
    estimate: expect.closeTo(Math.log(6), 5),
  });
  const { labels, probabilities, check } = await predict(fitted.model, "y,g\na,p\nb,q");
  expect([labels, [...probabilities]]).toEqual([["a", "c"], near([0.5, 0.25, 0.25, 0.2, 0.2, 0.6])]);
  expect(check.metrics.logLoss).toBeCloseTo(-Math.log(0.5 * 0.2) / 2, 5);
  await expect(fitText(text, { target: "y", firth: true })).rejects.toMatchObject({
    code: "needs-two-classes",
  });
});

describe("without a header", () => {
  const text = csv("", (x, y, i) => `${100 + i},${y ? "M" : "B"},${x}`);
  const options = { target: "c2", exclude: ["c1"] };

  test.each(["7,B,1", "7,,1", "7,1", "c3\n1"])("%j is matched to the model's columns", async (row) => {
    expect(events(await predict((await fitText(text, options)).model, row))).toEqual(near([0.75]));
  });

  test("an empty last cell is a missing value, not an absent target", async () => {
    const { model } = await fitText(
      csv("", (x, y, i) => `${y},${x},${i % 3}`),
      { target: "c1" },
    );
    expect((await predict(model, "1,0,")).labels).toEqual([null]);
  });

  test.each(["B,1", "7,B,1,0"])("%j is refused", async (row) => {
    await expect(predict((await fitText(text, options)).model, row)).rejects.toMatchObject({
      code: "other-columns",
    });
  });
});

test("a LIBSVM model predicts a file that lacks some indexes and has others", async () => {
  const { model } = await fitText(csv("", (x, y) => `${y ? "+1" : "-1"} 5:${x}`));
  const prediction = await predict(model, "-1 2:9\n+1 5:1 8:3");
  expect([prediction.labels, events(prediction)]).toEqual([[-1, 1], near([0.25, 0.75])]);
  expect(prediction.notes.join()).toMatch(/"c2", "c8"/);
  await expect(predict(model, T)).rejects.toMatchObject({ code: "other-format" });
});

describe("a model file of version 1", () => {
  const text = readFileSync(new URL("fixtures/model-version-1.json", import.meta.url), "utf8");
  const model = parseTableModel(text);
  const rows = ["west,0,1", "North,0.5,4", "east,0,-999", "east,0.25,2"];

  test("predicts σ(−1 + dose/2 − north + 2·west + prior), for a row alone as in a batch", async () => {
    const batch = await predict(model, ["site,prior,dose", ...rows].join("\n"));
    expect(events(batch)).toEqual([...near([0.817574476, 0.622459331], 9), NaN, ...near([0.562176501], 9)]);
    expect(batch.labels).toEqual(["yes", "yes", null, "no"]);
    const singles = await Promise.all(rows.map((row) => predict(model, `site,prior,dose\n${row}`)));
    expect(singles.flatMap(events)).toEqual(events(batch));
  });

  test("leaves only the row of an unseen category without a prediction, and says why", async () => {
    const table = "dose,site,prior\n1,west,0\n1,south,0";
    const refused = [{ row: 1, reason: expect.stringMatching(/site.*"south"/) }];
    expect(await predict(model, table)).toMatchObject({ labels: ["yes", null], refused });
    expect(await predict(model, table, { missing: ["south"] })).toMatchObject({
      labels: ["yes", null],
      refused: [],
    });
    await expect(predict(model, "dose,prior\n1,0")).rejects.toThrow(/no column "site"/);
  });

  const changed = (changes) => JSON.stringify({ ...model, ...changes });
  test.each([
    ["model-too-new", changed({ version: 3, coefficients: "packed" })],
    ["not-a-model", text.slice(0, 99)],
    ["not-a-model", "null"],
    ["not-a-model", changed({ format: "thermologit-segmenter" })],
    ["bad-model", changed({ coefficients: [[0.5, -1]] })],
    ["bad-model", changed({ classes: ["a", "b", "c"] })],
    ["bad-model", text.replace("[-1]", "[1e999]")],
    ["bad-model", changed({ columns: "libsvm" })],
  ])("is refused as %s when changed (%#)", (code, damaged) => {
    expect(() => parseTableModel(damaged)).toThrow(expect.objectContaining({ code }));
  });
});
