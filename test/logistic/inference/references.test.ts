// R 4.5's answers, with sandwich, MASS and survival: see tables/r/SOURCE.md in the folder of real data.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  diagnostics,
  doseAt,
  infer,
  marginalEffects,
  predictIntervals,
  predictProba,
  rocCurve,
} from "../../../src/logistic/index.js";
import { dataPath, describeRealData } from "../../support/real-data.js";

const read = (name) => readFileSync(dataPath("tables", `r/${name}`), "utf8");
const reference = (name) => JSON.parse(read("references.json"))[name];
const column = (items, name) => items.map((item) => item[name]);

function records(name) {
  const lines = read(name).trim().replaceAll('"', "").split(/\r?\n/);
  const [names, ...rows] = lines.map((line) => line.split(","));
  return rows.map((cells) =>
    Object.fromEntries(cells.map((cell, j) => [names[j], Number.isNaN(+cell) ? cell : +cell])),
  );
}

/** R's `glm` stops at 1e-8 of the deviance, and takes its errors from the step before. */
function expectClose(found, expected, tolerance = 1e-5) {
  const [a, b] = [[found].flat(2), [expected].flat(2)];
  expect(a).toHaveLength(b.length);
  expect(
    Math.max(...a.map((value, i) => Math.abs(value - b[i]) / Math.max(Math.abs(b[i]), 1e-2))),
  ).toBeLessThan(tolerance);
}

function expectFit(result, expected, tolerance = 1e-5) {
  expectClose(column(result.terms, "estimate"), expected.estimates, tolerance);
  expectClose(column(result.terms, "standardError"), expected.standardErrors, tolerance);
  for (const name of ["logLikelihood", "aic", "deviance"])
    if (name in expected) expectClose(result[name], expected[name]);
}

describeRealData("against R", () => {
  const encode = (r) => [
    r.age,
    r.lwt,
    +(r.race === "black"),
    +(r.race === "other"),
    r.smoke,
    r.ptl,
    r.ht,
    r.ui,
  ];
  const groups = [[0], [1], [2, 3], [4], [5], [6], [7]].map((columns) => ({
    name: `x${columns[0]}`,
    columns,
  }));
  const births = (options = {}) => {
    const rows = records("lbw.csv");
    const [X, y] = [rows.map(encode), column(rows, "low")];
    return { X, y, result: infer(X, y, options) };
  };

  test("estimates, covariance and tests of terms", () => {
    const { result } = births({ termTests: groups });
    expectFit(result, reference("referenceLevel"));
    expectClose(result.covariance, reference("referenceLevel").covariance);
    for (const name of ["df", "statistic", "p"])
      expectClose(column(result.termTests, name), reference("termLikelihoodRatio")[name]);
  });

  test.each(["HC0", "HC1", "HC3"])("robust errors, %s", (robust) => {
    expectClose(column(births({ robust }).result.terms, "standardError"), reference("robust")[robust]);
  });

  test("intervals of predictions", () => {
    const { newRows, link, linkSE, probability, lower, upper } = reference("predictionIntervals");
    const found = predictIntervals(births().result, newRows.map(encode));
    expectClose(
      Object.values(found).map((values) => [...values]),
      [link, linkSE, probability, lower, upper],
    );
  });

  test("average marginal effects", () => {
    const { X, result } = births();
    const nudged = (j) => ({ name: `x${j}`, derivative: { [j]: 1 } });
    const switched = (j, others = {}) => ({
      name: `x${j}`,
      from: { ...others, [j]: 0 },
      to: { ...others, [j]: 1 },
    });
    const effects = [
      nudged(0),
      nudged(1),
      switched(2, { 3: 0 }),
      switched(3, { 2: 0 }),
      switched(4),
      nudged(5),
      switched(6),
      switched(7),
    ];
    expectFit({ terms: marginalEffects(result, X, effects) }, reference("averageMarginalEffects"));
  });

  test("diagnostics", () => {
    const { X, y, result } = births();
    const [found, expected] = [diagnostics(result, X, y, { terms: groups }), reference("diagnostics")];
    for (const name of ["leverage", "cooksDistance", "pearsonResiduals", "devianceResiduals"])
      expectClose(found[name], expected[name]);
    expectClose(column(found.gvif, "gvif"), expected.gvif.values);
    for (const name of ["statistic", "df", "p"])
      expectClose(found.hosmerLemeshow[name], expected.hosmerLemeshow[name]);
  });

  test("the area under the ROC curve, its error and Youden's cut-off", () => {
    const { X, y, result } = births();
    const [found, expected] = [rocCurve(y, predictProba(result.model, X)), reference("rocCutoff")];
    expectClose([found.auc, found.standardError], [expected.auc, expected.deLongSE]);
    for (const name of Object.keys(found.youden)) expectClose(found.youden[name], expected.youden[name]);
  });

  test("no intercept", () => {
    const { X, y } = births();
    expectFit(
      infer(
        X.map((row) => row.slice(0, 2)),
        y,
        { intercept: false },
      ),
      reference("noIntercept"),
    );
  });

  test("successes out of trials", () => {
    const [rows, expected] = [records("menarche.csv"), reference("groupedBinomial")];
    const result = infer(
      rows.map(({ Age }) => [Age]),
      column(rows, "Menarche"),
      { trials: column(rows, "Total") },
    );
    expectFit(result, expected);
    expectClose(
      [result.pearsonChiSquare, result.residualDegreesOfFreedom],
      [expected.pearsonChi2, expected.dfResidual],
    );
    const doses = expected.doseAt.p.map((p) => doseAt(result, p));
    expectClose(
      [column(doses, "dose"), column(doses, "standardError")],
      [expected.doseAt.dose, expected.doseAt.se],
    );
  });

  test.each([
    ["clustered", "bacteria.csv", (r) => [+(r.trt === "drug"), +(r.trt === "drug+"), r.week], "y", "ID"],
    ["clusteredThermal", "herd.csv", (r) => [r.mean], "mastitis", "cow"],
  ])("%s errors", (name, file, toRow, target, cluster) => {
    const rows = records(file);
    const result = infer(rows.map(toRow), column(rows, target), { clusters: column(rows, cluster) });
    expectFit(result, { ...reference(name), standardErrors: reference(name).clusterSE_Stata_GoverGminus1 });
  });

  test("sampling weights", () => {
    const rows = records("survey-weights.csv");
    const result = infer(
      rows.map(({ age }) => [age]),
      column(rows, "y"),
      { weights: column(rows, "wt") },
    );
    expectFit(result, reference("samplingWeights"));
    expect(result).toMatchObject({ errors: "robust", observations: rows.length });
  });

  test("matched sets", () => {
    const rows = records("infert.csv");
    const X = rows.map((r) => [r.spontaneous, r.induced]);
    expectFit(infer(X, column(rows, "case"), { strata: column(rows, "stratum") }), reference("conditional"));
  });

  test("proportional odds", () => {
    const rows = records("housing.csv");
    const levels = [
      ["Infl", "Medium"],
      ["Infl", "High"],
      ["Type", "Apartment"],
      ["Type", "Atrium"],
      ["Type", "Terrace"],
      ["Cont", "High"],
    ];
    const X = rows.map((row) => levels.map(([name, level]) => +(row[name] === level)));
    const result = infer(X, column(rows, "Sat"), {
      weights: column(rows, "Freq"),
      ordinal: ["Low", "Medium", "High"],
    });
    // `polr` takes its Hessian by differences.
    expectFit(result, reference("ordinal"), 1e-4);
    expect(column(result.terms.slice(-2), "name")).toEqual(["Low|Medium", "Medium|High"]);
  });
});
