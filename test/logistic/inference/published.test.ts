import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { gradientAscent, infer, predictProba } from "../../../src/logistic/index.js";
import { dataPath, describeRealData } from "../../support/real-data.js";

const read = (name) => readFileSync(dataPath("tables", name), "utf8");
const published = (id) => JSON.parse(read("published.json")).fits.find((fit) => fit.id === id);
const table = (name, options = {}) =>
  Papa.parse(read(name), { header: true, dynamicTyping: true, skipEmptyLines: true, ...options }).data;
const column = (terms, name) => terms.map((term) => term[name]);

/** To 1e-5 or the printed precision, whichever is looser. */
function expectPrinted(actual, printed, least = 1e-5) {
  const [found, expected] = [[actual].flat(2), [printed].flat(2)];
  expect(found).toHaveLength(expected.length);
  expected.forEach((value, i) => {
    const decimals = String(value).split(".")[1]?.length ?? 0;
    expect(found[i]).not.toBeNull();
    expect(Math.abs(found[i] - value), `${found[i]} against ${value}`).toBeLessThanOrEqual(
      Math.max(least, 0.5 * 10 ** -decimals),
    );
  });
}

function expectSummary(result, fit) {
  expectPrinted(column(result.terms, "estimate"), fit.coef);
  expectPrinted(column(result.terms, "standardError"), fit.se);
}

function expectDeviances({ nullDeviance, deviance, aic }, fit) {
  expectPrinted([nullDeviance, deviance, aic], [fit.null_deviance, fit.deviance, fit.aic]);
}

function endometrial(options) {
  const rows = table("endometrial.csv");
  const termNames = ["NV", "PI", "EH"];
  const X = rows.map((row) => termNames.map((name) => row[name]));
  return infer(X, column(rows, "HG"), { termNames, ...options });
}

describeRealData("published fits", () => {
  test("are all tested here", () => {
    expect(column(JSON.parse(read("published.json")).fits, "id")).toEqual([
      "mlia-gradient-ascent",
      "ucla",
      "titanic",
      "endometrial-firth",
      "endometrial-mle",
      "anes96-multinomial",
    ]);
  });

  test("gradient ascent, and the optimum that it stops short of", () => {
    const rows = table("testSet.txt", { header: false });
    const [X, y] = [rows.map((row) => row.slice(0, 2)), column(rows, 2)];
    const { theta, diverged } = gradientAscent(X, y);
    expect(theta).toEqual(
      [4.124143489628, 0.480073292884, -0.616848197034].map((w) => expect.closeTo(w, 11)),
    );
    expect(diverged).toBe(false);
    expectPrinted(
      column(infer(X, y).terms, "estimate"),
      published("mlia-gradient-ascent").maximum_likelihood_coef,
    );
  });

  test("graduate admissions, with profile intervals", () => {
    const [fit, rows] = [published("ucla"), table("ucla_binary.csv")];
    const encode = ({ gre, gpa, rank }) => [gre, gpa, ...[2, 3, 4].map((level) => Number(rank === level))];
    const result = infer(rows.map(encode), column(rows, "admit"));
    expectSummary(result, fit);
    expectDeviances(result, fit);
    expectPrinted(column(result.terms, "p"), fit.p);
    expectPrinted(column(result.terms, "interval"), fit.profile_ci95, 1e-3);
    const mean = (name) => column(rows, name).reduce((a, b) => a + b) / rows.length;
    const typical = [1, 2, 3, 4].map((rank) => encode({ gre: mean("gre"), gpa: mean("gpa"), rank }));
    expectPrinted([...predictProba(result.model, typical)], fit.prob_at_mean_gre_gpa_by_rank);
  });

  test("the Titanic", () => {
    const rows = table("titanic.csv").filter(({ age }) => age !== null);
    const X = rows.map(({ pclass, sex, age }) =>
      [pclass === 2, pclass === 3, sex === "male", age].map(Number),
    );
    const result = infer(X, column(rows, "survived"));
    expect(result.observations).toBe(714);
    expectSummary(result, published("titanic"));
    expectDeviances(result, published("titanic"));
  });

  test("endometrial cancer by Firth's method", () => {
    const [fit, result] = [published("endometrial-firth"), endometrial({ firth: true })];
    expectSummary(result, fit);
    expectPrinted(column(result.terms, "interval"), fit.profile_ci95, 1e-3);
  });

  test("endometrial cancer, where NV alone is separated", () => {
    const [fit, result] = [published("endometrial-mle"), endometrial()];
    expect(result.separated).toEqual(["NV"]);
    expect(result.terms[1]).toMatchObject({ estimate: null, standardError: null, p: null, interval: null });
    expectSummary({ terms: result.terms.toSpliced(1, 1) }, fit);
    expectPrinted(result.deviance, fit.deviance);
  });

  test("party identification, in seven classes", () => {
    const [fit, rows] = [published("anes96-multinomial"), table("anes96.csv", { quoteChar: "'" })];
    const X = rows.map((row) => [Math.log(row.popul + 0.1), row.selfLR, row.age, row.educ, row.income]);
    const result = infer(X, column(rows, "PID"));
    const interceptFirst = (rows) => rows.map((row) => [row.at(-1), ...row.slice(0, -1)]);
    expectSummary(result, { coef: interceptFirst(fit.coef), se: interceptFirst(fit.se) });
    expectPrinted(
      [result.logLikelihood, -result.nullDeviance / 2, result.aic],
      [fit.loglik, fit.loglik_null, fit.aic],
    );
  });
});
