// R's answers for public data, through the command and through the library.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fitTable, predictTable, readTable, summarizeFit } from "../../src/table/index.js";
import { temporaryFolder, thermologit } from "../support/command.js";
import { dataPath, describeRealData } from "../support/real-data.js";

const path = (file) => dataPath("tables", "r", file);
const reference = (name) => JSON.parse(readFileSync(path("references.json"), "utf8"))[name];
const field = (list, name) => list.map((item) => item[name]);

/** Within 1e-5, or that share of a number above 1. */
function expectNear(found, expected, tolerance = 1e-5) {
  const [actual, wanted] = [found, expected].map((values) => [values].flat(2));
  expect(actual).toHaveLength(wanted.length);
  const errors = wanted.map(
    (value, i) => Math.abs((actual[i] ?? NaN) - value) / Math.max(1, Math.abs(value)),
  );
  expect(Math.max(...errors)).toBeLessThan(tolerance);
}

function flagsOf(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    if (value === true) return [flag];
    return [
      flag,
      value.constructor === Object
        ? Object.entries(value)
            .map((pair) => pair.join("="))
            .join()
        : String(value),
    ];
  });
}

const WAYS = {
  library: {
    fit: async (file, options) => summarizeFit(fitTable(await readTable(readFileSync(path(file))), options)),
    async predict(file, options, rows) {
      const { model } = fitTable(await readTable(readFileSync(path(file))), options);
      const { probabilities, intervals } = predictTable(model, rows, { intervals: true });
      const { logOdds, standardErrors, lower, upper } = intervals;
      return rows.map((_, i) => [
        probabilities[2 * i + 1],
        lower[i],
        upper[i],
        logOdds[i],
        standardErrors[i],
      ]);
    },
  },
  command: {
    fit: (file, options) =>
      JSON.parse(thermologit(["fit", path(file), "--json", ...flagsOf(options)]).stdout),
    predict(file, options, rows) {
      const [model, table] = ["model.json", "new.csv"].map((name) => join(temporaryFolder(), name));
      thermologit(["fit", path(file), "--out", model, ...flagsOf(options)]);
      writeFileSync(table, [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n"));
      const { stdout } = thermologit(["predict", table, "--model", model, "--intervals"]);
      return stdout
        .trim()
        .split("\n")
        .slice(1)
        .map((line) => line.split(",").slice(-5).map(Number));
    },
  },
};

const WHITE = { reference: { race: "white" } };
const LBW = { formula: "low ~ age + lwt + race + smoke + ptl + ht + ui", ...WHITE };
const SPLINE = { formula: "low ~ ns(age, df = 3) + lwt + race + smoke", ...WHITE };

describeRealData("R's reference fits", () => {
  describe.each(Object.entries(WAYS))("through the %s", (_, { fit, predict }) => {
    test.each([
      ["referenceLevel", LBW],
      ["interaction", { formula: "low ~ age + lwt + race * smoke + ptl + ht + ui", ...WHITE }],
      ["naturalSpline", SPLINE],
      ["noIntercept", { formula: "low ~ 0 + age + lwt" }],
      ["groupedBinomial", { formula: "cbind(Menarche, Total - Menarche) ~ Age" }],
      ["groupedBinomial", { target: "Menarche", trials: "Total" }],
      ["conditional", { formula: "case ~ spontaneous + induced + strata(stratum)" }],
      [
        "ordinal",
        {
          target: "Sat",
          weights: "Freq",
          ordinal: ["Low", "Medium", "High"],
          reference: { Infl: "Low", Type: "Tower", Cont: "Low" },
        },
      ],
      ["samplingWeights", { target: "y", weights: "wt" }],
      ["robust", { ...LBW, robust: true }, "HC0"],
      ["robust", { ...LBW, robust: "HC1" }, "HC1"],
      ["robust", { ...LBW, robust: "HC3" }, "HC3"],
      [
        "clustered",
        { formula: "y ~ trt + week", reference: { trt: "placebo" }, cluster: "ID" },
        "clusterSE_Stata_GoverGminus1",
      ],
      ["clusteredThermal", { target: "mastitis", cluster: "cow" }, "clusterSE_Stata_GoverGminus1"],
      ["clusteredThermal", { formula: "mastitis ~ mean", independent: true }],
    ])("%s, with %j", async (name, options, errors = "standardErrors") => {
      const expected = reference(name);
      const found = await fit(expected.data, options);
      const named = new Map(
        found.terms.map((term) => [term.name.replaceAll("=", "").replaceAll(" ", "").toLowerCase(), term]),
      );
      const terms = expected.terms.map((term) =>
        named.get(term.replaceAll("=", "").replaceAll(" ", "").toLowerCase()),
      );
      // R stops early: its errors come from the step before its last, and polr's from a numerical Hessian.
      expectNear(field(terms, "estimate"), expected.estimates, name === "ordinal" ? 1e-4 : 1e-5);
      expectNear(field(terms, "standardError"), expected[errors], 1e-5);
      for (const figure of ["logLikelihood", "aic", "deviance"])
        if (figure in expected && found[figure] !== null) expectNear(found[figure], expected[figure]);
      if (expected.againstMainEffects) expectNear(found.termTests.at(-1).p, expected.againstMainEffects.p);
      if (!expected.doseAt) return;
      expectNear(
        [found.residualDegreesOfFreedom, found.pearsonChiSquare],
        [expected.dfResidual, expected.pearsonChi2],
      );
      expectNear(
        [field(found.doseAt, "dose"), field(found.doseAt, "standardError")],
        [expected.doseAt.dose, expected.doseAt.se],
      );
    });

    test("the covariance, intervals, tests, effects, diagnostics and cut-off of the birth weights", async () => {
      const found = await fit("lbw.csv", { ...LBW, diagnostics: true });
      expectNear(found.covariance, reference("referenceLevel").covariance);
      // R interpolates its profiles.
      expectNear(field(found.terms, "interval"), reference("referenceLevel").profileIntervals, 1e-3);
      const tests = reference("termLikelihoodRatio");
      expect(field(found.termTests, "name")).toEqual(tests.terms);
      for (const name of ["df", "statistic", "p"]) expectNear(field(found.termTests, name), tests[name]);
      const effects = reference("averageMarginalEffects");
      expectNear(field(found.marginalEffects, "estimate"), effects.estimates);
      expectNear(field(found.marginalEffects, "standardError"), effects.standardErrors);
      const { gvif, hosmerLemeshow, ...ofRows } = reference("diagnostics");
      for (const name of ["leverage", "cooksDistance", "pearsonResiduals", "devianceResiduals"])
        expectNear(found.diagnostics[name].slice(0, ofRows[name].length), ofRows[name]);
      expectNear(field(found.diagnostics.gvif, "gvif"), gvif.values);
      for (const name of ["statistic", "df", "p"])
        expectNear(found.diagnostics.hosmerLemeshow[name], hosmerLemeshow[name]);
      const { auc, deLongSE, youden } = reference("rocCutoff");
      expectNear([found.roc.auc, found.roc.standardError], [auc, deLongSE]);
      for (const name of ["threshold", "sensitivity", "specificity"])
        expectNear(found.roc.youden[name], youden[name]);
    });

    test("predictions for new rows, with their intervals", async () => {
      const { newRows, probability, lower, upper, link, linkSE } = reference("predictionIntervals");
      const columns = [probability, lower, upper, link, linkSE];
      expectNear(
        await predict("lbw.csv", LBW, newRows),
        newRows.map((_, i) => field(columns, i)),
      );
      const spline = reference("naturalSpline");
      const found = await predict("lbw.csv", SPLINE, spline.newRows);
      expectNear([field(found, 3), field(found, 4)], [spline.link, spline.linkSE], 1e-5);
    });

    test("eight images of each cow get no p-value until the cows are named", async () => {
      const { terms, notes } = await fit("herd.csv", { target: "mastitis" });
      expect([field(terms, "name"), field(terms, "p"), notes[0].code]).toEqual([
        ["(intercept)", "mean"],
        [null, null],
        "repeated-ids",
      ]);
      expect((await fit("herd.csv", { target: "mastitis", cluster: "cow" })).terms[1].p).toBeCloseTo(
        0.084,
        3,
      );
    });
  });
});
