// Other likelihoods, honest errors, extras and validation, on tables whose answers are known in closed form.
import { describe, expect, test } from "vitest";
import { seededRandom, standardNormal } from "../../src/core/random.js";
import {
  fitTable,
  oddsRatioRows,
  parseTableModel,
  predictTable,
  summarizeFit,
} from "../../src/table/index.js";

const repeat = (count, row) => Array.from({ length: count }, () => row);
const summary = (rows, options?) => summarizeFit(fitTable(rows, options));
const near = (values, digits = 6) => values.map((value) => expect.closeTo(value, digits));
const field = (list, name) => list.map((item) => item[name]);
const saved = (rows, options) => parseTableModel(JSON.stringify(fitTable(rows, options).model));
const logit = (p) => Math.log(p / (1 - p));

/** Events and trials in three groups. */
const GROUPS = [
  { g: "a", events: 4, n: 20 },
  { g: "b", events: 10, n: 20 },
  { g: "c", events: 15, n: 20 },
];
const CASES = GROUPS.flatMap(({ g, events, n }) => [
  ...repeat(events, { g, y: 1 }),
  ...repeat(n - events, { g, y: 0 }),
]);
const entropy = (events, n) => -events * Math.log(events / n) - (n - events) * Math.log(1 - events / n);

describe("arrays of objects", () => {
  test("may miss keys, and hold null, booleans and numbers as text", () => {
    const rows = CASES.map(({ g, y }) => ({ x: g === "a" ? "0" : 1, ill: y === 1 }));
    const found = summary([...rows, { ill: true }, { x: null, ill: false }, { x: NaN, ill: true }], {
      target: "ill",
    });
    expect([found.rowsDropped, found.terms[1].estimate]).toEqual([3, ...near([logit(25 / 40) - logit(0.2)])]);
  });

  test("are predicted one by one, but not without a key that the model needs", () => {
    const model = saved(CASES, { target: "y" });
    expect([...predictTable(model, [{ g: "c" }]).probabilities]).toEqual(near([0.25, 0.75]));
    expect(predictTable(model, []).labels).toEqual([]);
    expect(() => predictTable(model, [{ h: 1 }])).toThrow(/no column "g"/);
  });

  test.each([[[[1, 0]]], ["x,y\n1,0"], [null]])("are not %j", (input) => {
    expect(() => fitTable(input)).toThrow(expect.objectContaining({ code: "not-a-table" }));
  });
});

test("successes out of trials fit as their cases do, and a saturated model has no deviance", () => {
  const [grouped, single] = [
    summary(GROUPS, { target: "events", trials: "n" }),
    summary(CASES, { target: "y" }),
  ];
  expect(field(grouped.terms, "standardError")).toEqual(near(field(single.terms, "standardError")));
  expect([grouped.deviance, grouped.metrics.logLoss]).toEqual(near([0, single.metrics.logLoss]));
  expect(() => fitTable(GROUPS, { target: "n", trials: "events" })).toThrow(
    /row 1.*20 successes in 4 trials/,
  );
});

test("an ordinal model recovers odds that are proportional, and predicts each class's share", () => {
  // The cumulative odds are 1 and 3 without x, and a third of that with it.
  const counts = { low: [4, 2], mid: [2, 2], high: [2, 4] };
  const rows = Object.entries(counts).flatMap(([y, ofX]) => ofX.map((n, x) => ({ x, n, y })));
  const options = { target: "y", weights: "n", ordinal: ["low", "mid", "high"] };
  const { terms, classes } = summary(rows, options);
  expect([classes, field(terms, "name")]).toEqual([options.ordinal, ["x", "low|mid", "mid|high"]]);
  expect(field(terms, "estimate")).toEqual(near([Math.log(3), 0, Math.log(3)]));
  expect([...predictTable(saved(rows, options), [{ x: 1 }]).probabilities]).toEqual(near([0.25, 0.25, 0.5]));
  expect(() => fitTable(rows, { ...options, ordinal: ["low", "high"] })).toThrow(/"mid" has no place/);
});

test("in matched pairs, the odds ratio is that of the discordant ones", () => {
  const pairs = [...repeat(6, [1, 0]), ...repeat(2, [0, 1]), ...repeat(5, [1, 1])];
  const rows = pairs.flatMap((exposed, pair) => exposed.map((x, i) => ({ pair: `p${pair}`, x, y: 1 - i })));
  const [term] = summary(rows, { target: "y", strata: "pair" }).terms;
  expect([term.oddsRatio, term.standardError]).toEqual(near([3, Math.sqrt(1 / 6 + 1 / 2)]));
  const model = saved(rows, { formula: "y ~ x + strata(pair)" });
  expect([...predictTable(model, rows.slice(0, 2)).probabilities]).toEqual(near([0.25, 0.75, 0.75, 0.25]));
});

describe("rows that repeat a subject", () => {
  const subjects = CASES.map(({ g, y }, i) => ({ cow: `cow${i}`, x: Number(g !== "a"), y }));
  const images = subjects.flatMap((subject) => repeat(4, subject));
  const once = summary(subjects, { target: "y" }).terms[1].standardError;

  test.each([
    ["text", (cow) => ({ cow })],
    ["numbers under a heading of ids", (cow) => ({ animal_id: Number(cow.slice(3)) })],
    ["numbers in runs", (cow) => ({ ear: 7 * Number(cow.slice(3)) })],
  ])("named by %s get no p-values", (_, id) => {
    const rows = images.map(({ cow, ...rest }) => ({ ...id(cow), ...rest }));
    const found = summary(rows, { formula: "y ~ x" });
    expect(found).toMatchObject({
      covariance: null,
      termTests: null,
      likelihoodRatio: null,
      roc: { interval: null },
    });
    expect([found.terms[1].p, found.terms[1].interval, found.notes[0].code]).toEqual([
      null,
      null,
      "repeated-ids",
    ]);
  });

  test("have the errors of one row a subject when clustered, and half of them if called independent", () => {
    const error = (options) =>
      summary(images, { target: "y", features: ["x"], ...options }).terms[1].standardError;
    expect([error({ cluster: "cow" }), error({ independent: true })]).toEqual(
      near([once * Math.sqrt(60 / 59), once / 2]),
    );
  });

  test("are not suspected of a measurement that decides the outcome", () => {
    const rows = Array.from({ length: 200 }, (_, i) => ({ grams: 2000 + 20 * ((i * 7) % 50), x: i % 3 }));
    expect(
      summary(
        rows.map((row) => ({ ...row, y: Number(row.grams < 2500) })),
        { formula: "y ~ x" },
      ).notes,
    ).toEqual([]);
  });
});

describe("the extras of three groups", () => {
  const fit = fitTable(CASES, { target: "y", reference: { g: "b" } });
  const { termTests, marginalEffects } = summarizeFit(fit);

  test("test the category by G²", () => {
    const statistic = 2 * (entropy(29, 60) - entropy(4, 20) - entropy(10, 20) - entropy(15, 20));
    expect(termTests).toMatchObject([{ name: "g", df: 2, statistic: expect.closeTo(statistic, 5) }]);
  });

  test("give differences of risks as effects", () => {
    expect(field(marginalEffects, "name")).toEqual(["g=a", "g=c"]);
    expect(field(marginalEffects, "estimate")).toEqual(near([-0.3, 0.25]));
    expect(marginalEffects[0].standardError).toBeCloseTo(Math.sqrt((0.2 * 0.8 + 0.5 * 0.5) / 20), 6);
  });

  test("list the reference and the counts for a manuscript", () => {
    expect(oddsRatioRows(fit)).toMatchObject([
      { variable: "g", level: "b", isReference: true, cases: 20, events: 10 },
      { level: "a", events: 4, oddsRatio: expect.closeTo(0.25, 6) },
      { level: "c", events: 15, oddsRatio: expect.closeTo(3, 6) },
    ]);
  });

  test("give a prediction the Wald interval of its group's log-odds", () => {
    const { intervals } = predictTable(fit.model, [{ g: "a" }, { g: "z" }], { intervals: true, level: 0.9 });
    const error = Math.sqrt(1 / 4 + 1 / 16);
    expect([logit(intervals.lower[0]), intervals.upper[1]]).toEqual([
      ...near([logit(0.2) - 1.6448536 * error]),
      NaN,
    ]);
  });
});

describe("on simulated rows", () => {
  const random = seededRandom(5);
  const rows = Array.from({ length: 300 }, (_, i) => {
    const x = 3 + standardNormal(random) / 2;
    return { x, g: "ab"[i % 2], y: Number(random() < 1 / (1 + Math.exp(6 - 2 * x - (i % 2)))) };
  });

  test("a number's effect goes through all its terms: it is the slope of the mean prediction", () => {
    const fit = fitTable(rows, { formula: "y ~ log(x) * g + I(x^2)" });
    const meanAt = (shift) => {
      const { probabilities } = predictTable(
        fit.model,
        rows.map((row) => ({ ...row, x: row.x + shift })),
      );
      return probabilities.reduce((sum, p, i) => sum + (i % 2) * p, 0) / rows.length;
    };
    const [effect] = summarizeFit(fit).marginalEffects;
    expect([effect.name, effect.estimate]).toEqual(["x", ...near([(meanAt(1e-4) - meanAt(-1e-4)) / 2e-4])]);
  });

  test("a main effect is tested without its interaction", () => {
    const deviance = (formula) => summary(rows, { formula }).deviance;
    const expected = [
      deviance("y ~ g") - deviance("y ~ x + g"),
      deviance("y ~ x") - deviance("y ~ x + g"),
      deviance("y ~ x + g") - deviance("y ~ x * g"),
    ];
    expect(field(summary(rows, { formula: "y ~ x * g" }).termTests, "statistic")).toEqual(near(expected));
  });

  test.each([1, -1])(
    "the cut-off, with the sign %d, is the value with the greatest Youden's index",
    (sign) => {
      const share = (y, passes) =>
        rows.filter((row) => row.y === y && passes(row)).length / rows.filter((row) => row.y === y).length;
      const index = ({ x }) => share(1, (row) => row.x >= x) + share(0, (row) => row.x < x);
      const best = rows.reduce((a, b) => (index(b) > index(a) ? b : a));
      const measured = rows.map(({ x, y }) => ({ unit: "celsius", mean: sign * x, y }));
      expect(summary(measured, { formula: "y ~ mean" }).cutoff).toMatchObject({
        value: sign * best.x,
        unit: "°C",
        direction: sign > 0 ? "above" : "below",
      });
    },
  );

  test("a held-out probability is that of a model which was prepared and fitted without the row's fold", () => {
    const gapped = rows.map((row, i) => ({ ...row, x: i % 9 ? row.x : null, batch: i % 4 }));
    const options = { formula: "y ~ ns(x, 2) + g", impute: true };
    const { cases } = fitTable(gapped, { ...options, cluster: "batch", validate: 4 }).heldOut;
    for (const batch of [0, 3]) {
      const { model } = fitTable(
        gapped.filter((row) => row.batch !== batch),
        options,
      );
      const expected = predictTable(model, [gapped[batch]]).probabilities[1];
      expect(cases.probabilities[cases.rows.indexOf(batch)]).toBeCloseTo(expected, 6);
    }
  });

  test("validation exposes a model of noise, also when each row is there five times", () => {
    const noise = rows
      .slice(0, 80)
      .map(({ y }, id) => ({ id, y, ...Array.from({ length: 15 }, () => standardNormal(random)) }));
    const { metrics, heldOut } = summary(
      noise.flatMap((row) => repeat(5, row)),
      { target: "y", validate: true },
    );
    expect([metrics.logLoss < Math.LN2, heldOut.logLoss > Math.LN2, heldOut.keptTogether]).toEqual([
      true,
      true,
      "id",
    ]);
  });
});

test("validation folds the cases of grouped counts, not their rows", () => {
  const { heldOut, metrics } = summary(GROUPS, { target: "events", trials: "n", validate: 5 });
  expect([heldOut.unscored, heldOut.classSizes]).toEqual([0, [31, 29]]);
  expect(heldOut.logLoss).toBeGreaterThan(metrics.logLoss);
});

test("imputed rows get their own group's risk, for a number as for a category", () => {
  for (const value of [(g) => g, (g) => Number(g === "b")]) {
    const rows = CASES.map(({ g, y }) => ({ x: g === "c" ? null : value(g), y }));
    const { probabilities } = predictTable(saved(rows, { target: "y", impute: true }), [
      { x: value("a") },
      { x: null },
    ]);
    expect([probabilities[1], probabilities[3]]).toEqual(near([0.2, 0.75]));
  }
});

test("rare levels are pooled, and a new one joins them", () => {
  const rows = CASES.map(({ g, y }, i) => ({ g: g === "c" ? `rare${"uvwxyz"[i % 6]}` : g, y }));
  const model = saved(rows, { target: "y", poolRare: 10 });
  const { probabilities, notes } = predictTable(model, [{ g: "rarex" }, { g: "new" }]);
  expect([model.features[0].levels, probabilities[1], probabilities[3]]).toEqual([
    ["a", "b", "(other)"],
    ...near([0.75, 0.75]),
  ]);
  expect(notes.join()).toMatch(/pooled with its rare levels: "new"\./);
});

describe("a second table", () => {
  const regions = CASES.flatMap(({ g }, i) =>
    ["udder", "leg"].map((name) => ({ file: `Cow ${i}.jpg`, class: name, g })),
  );
  const diagnoses = CASES.map(({ y }, i) => ({ picture: `cow ${i}`, y })).toReversed();
  const options = { target: "y", by: "file=picture", where: { class: "udder" } };

  test("is joined by its key, whatever the order, case and extension", () => {
    expect(summary(regions, { ...options, join: diagnoses }).terms).toEqual(
      summary(CASES, { target: "y" }).terms,
    );
  });

  test("lists the rows of either that have no match", () => {
    const { design } = fitTable(regions, {
      ...options,
      join: [...diagnoses.slice(1), { picture: "cow 99", y: 1 }],
    });
    expect([design.rowsDropped, design.notes.join()]).toEqual([
      1,
      expect.stringMatching(/"Cow 59.jpg".*"cow 99"/),
    ]);
  });

  test.each([
    ["repeated-key", [...diagnoses, { picture: "cow 0", y: 0 }]],
    ["no-matching-key", [{ picture: "goat", y: 0 }]],
  ])("is refused as %s", (code, join) => {
    expect(() => fitTable(regions, { ...options, join })).toThrow(expect.objectContaining({ code }));
  });
});

test("temperatures in two units are not fitted as one column", () => {
  const rows = CASES.map(({ y }, i) => ({ unit: i % 5 ? "celsius" : "relative", mean: 30 + (i % 7), y }));
  expect(() => fitTable(rows, { formula: "y ~ mean" })).toThrow(
    expect.objectContaining({ code: "mixed-units" }),
  );
  expect(summary(rows, { formula: "y ~ mean", where: { unit: "celsius" } }).rowsUsed).toBe(48);
});

test("an extra that was asked for and does not apply says what it needs", () => {
  const { termTests, notes } = summary(CASES, { target: "y", l2: 0.1, termTests: true });
  expect([termTests, notes.at(-1).message]).toEqual([null, "`termTests` needs a fit with standard errors."]);
});
