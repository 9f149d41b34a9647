import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { predictProba } from "../../src/logistic/index.js";
import { score } from "../../src/score/index.js";
import { fitTable, readTable, toLogisticModel } from "../../src/table/index.js";

const VERSION_1 = JSON.parse(
  readFileSync(new URL("../table/fixtures/model-version-1.json", import.meta.url), "utf8"),
);
const random = seededRandom(2);
const ROWS = Array.from({ length: 150 }, (_, i) => ({
  age: 20 + 50 * random(),
  plan: ["basic", "plus", "pro"][i % 3],
  bill: i % 10 ? 10 + 90 * random() : null,
  left: Number(random() < 0.4),
  grade: ["low", "mid", "high"][Math.floor(3 * random())],
}));

test("a model of version 1 gives σ(−1 + dose/2 − north + 2·west + prior), from numbers or a form's text", () => {
  const expected = { label: "yes", probability: expect.closeTo(0.622459331, 9), reason: null };
  expect(score(VERSION_1, { dose: 4, site: "north", prior: 0.5 })).toMatchObject(expected);
  expect(score(VERSION_1, { dose: " 4 ", site: "North", prior: "0,5" })).toMatchObject(expected);
});

test.each([
  { formula: "left ~ ns(age, 3) * plan + log(bill)", impute: true },
  { formula: "grade ~ poly(age, 2) + plan" },
  { formula: "grade ~ age + plan", ordinal: ["low", "mid", "high"] },
])("%j is scored as the solver's own model scores its design matrix", (options) => {
  const { model, design } = fitTable(ROWS, options);
  const found = score(JSON.parse(JSON.stringify(model)), ROWS).flatMap(({ probabilities }) =>
    model.classes.slice(model.classes.length === 2 ? 1 : 0).map((label) => probabilities[label]),
  );
  expect(found).toEqual(
    Array.from(predictProba(toLogisticModel(model), design.X), (p) => expect.closeTo(p, 10)),
  );
});

test.each([
  [{ dose: "" }, /dose is missing/],
  [{ dose: -999 }, /dose is missing/],
  [{ prior: undefined }, /prior is missing/],
  [{ dose: "four" }, /"four" is not a number/],
  [{ dose: "1,200" }, /reads in two ways/],
  [{ site: "south" }, /"south" is a category/],
])("a row with %j has a reason, and costs no other its score", (change, reason) => {
  const good = { dose: 2, site: "east", prior: 0 };
  expect(score(VERSION_1, [{ ...good, ...change }, good])).toEqual([
    { label: null, probability: null, probabilities: null, reason: expect.stringMatching(reason) },
    { label: "no", probability: 0.5, probabilities: { no: 0.5, yes: 0.5 }, reason: null },
  ]);
});

test("a model of percentages takes 25% or 0.25, but not 25", async () => {
  const { model } = fitTable(await readTable("x,y\n10%,0\n25%,1\n10%,1\n25%,1\n25%,1\n25%,0"));
  const found = score(
    model,
    ["25%", 0.25, 25, "25"].map((x) => ({ x })),
  );
  expect(found.map(({ probability }) => probability)).toEqual([
    expect.closeTo(0.75, 6),
    expect.closeTo(0.75, 6),
    null,
    null,
  ]);
});

test.each([null, "{}", { ...VERSION_1, version: 99 }])(
  "what is no model that it knows is refused (%#)",
  (model) => {
    expect(() => score(model, {})).toThrow(expect.objectContaining({ code: "not-a-model" }));
  },
);

test("the built module is under 5 kB gzipped, and runs where no code may be compiled", () => {
  const [bundle] = buildSync({
    entryPoints: ["dist/score.js"],
    bundle: true,
    minify: true,
    write: false,
    logLevel: "error",
    globalName: "library",
  }).outputFiles;
  expect(gzipSync(bundle.contents).length).toBeLessThan(5000);
  const call = `${bundle.text}; library.score(model, { dose: 2, site: "east", prior: 0 }).probability`;
  expect(
    runInNewContext(call, { model: VERSION_1 }, { contextCodeGeneration: { strings: false, wasm: false } }),
  ).toBe(0.5);
});
