import { decode } from "fast-png";
import { describe, expect, test } from "vitest";
import { fit, gradientDescent, infer } from "../../src/logistic/index.js";
import {
  boundaryChart,
  calibrationChart,
  coefficientChart,
  fitReport,
  labelsChart,
  lossChart,
  renderPng,
  renderSvg,
  rocChart,
  sigmoidChart,
} from "../../src/plot/index.js";

const x = [0, 0, 0, 0, 1, 1, 1, 1];
const X = x.map((value) => [value]);
const y = [0, 0, 0, 1, 0, 1, 1, 1];
const p = x.map((value) => 0.25 + value / 2);
const plane = x.map((value, i) => [value, i % 3]);
const MARKUP = `<script>alert("x")</script> & \u0007`;

const texts = (svg) => Array.from(svg.matchAll(/<text[^>]*>([^<]*)</g), ([, text]) => text);
const vertices = (chart) => chart.layer.findLast(({ mark }) => mark.type === "line").data.values;
const points = (chart) => chart.layer.find(({ mark }) => mark.type === "point").data.values;
const model = (intercept, ...slopes) => ({
  classes: [0, 1],
  intercepts: [intercept],
  coefficients: [slopes],
});

describe("charts", () => {
  test.each([
    ["0.5 at 0", () => sigmoidChart()],
    ["dose", () => labelsChart(x, y, { feature: "dose" })],
    ["Probability of ill", () => labelsChart(x, y, { curve: "sigmoid", classNames: ["well", "ill"] })],
    ["0.5 at 0.5", () => labelsChart(x, y, { curve: fit(X, y) })],
    [
      "0.5 at 5000000.25",
      () =>
        labelsChart(
          x.map((v) => v + 5e6),
          y,
          { curve: model(-20_000_001, 4) },
        ),
    ],
    ["age", () => boundaryChart(plane, y, { features: ["dose", "age"], model: fit(plane, y) })],
    ["Epoch", () => lossChart(gradientDescent(X, y).losses)],
    ["ROC curve, AUC 0.750", () => rocChart(y, p)],
    ["Mine", () => calibrationChart(y, p, { title: "Mine" })],
    ["(intercept)", () => coefficientChart(infer(X, y).terms)],
  ])("one says %j", async (text, make) => {
    const svg = await renderSvg(make());
    expect(texts(svg)).toContain(text);
    expect(svg).not.toMatch(/NaN|Infinity|undefined/);
  });

  test("the decision line is where the log-odds are 0, also when it is vertical", () => {
    for (const [b, w1, w2] of [
      [1, -2, 3],
      [-1, 2, 0],
      [-1, 0, 2],
    ]) {
      const ends = vertices(boundaryChart(plane, y, { model: model(b, w1, w2) }));
      expect(ends.map((end) => b + w1 * end.x + w2 * end.y)).toEqual([
        expect.closeTo(0, 12),
        expect.closeTo(0, 12),
      ]);
    }
  });

  test("a large table is thinned, but keeps a rare class and the ROC curve's corner", () => {
    const many = Array.from({ length: 50_000 }, (_, i) => i / 50_000);
    const rare = many.map((_, i) => Number(i >= 49_990));
    const drawn = points(labelsChart(many, rare));
    expect(drawn.length).toBeLessThan(2200);
    expect(drawn.filter(({ name }) => name === "1")).toHaveLength(10);
    const curve = vertices(rocChart(rare, many));
    expect(curve.length).toBeLessThan(1100);
    expect(curve.find((point) => point.y === 1).x).toBeLessThan(0.003);
    expect([curve[0], curve.at(-1)]).toEqual([
      { x: 0, y: 0 },
      { x: 1, y: 1 },
    ]);
  });

  test("what cannot be drawn is refused", () => {
    expect(() => labelsChart([0, Number.NaN], [0, 1])).toThrow(/row 2/i);
    expect(() => labelsChart(x, y, { curve: model(0, 1, 1) })).toThrow(/1 column/);
    expect(() => boundaryChart(X, y)).toThrow(/two columns/);
    expect(() => coefficientChart(infer(X, x).terms)).toThrow(/no term/i);
  });
});

describe("PNG", () => {
  test("follows the chart's size and the scale", async () => {
    const size = async (options, scale) => decode(await renderPng(sigmoidChart(options), { scale }));
    const [plain, larger, doubled] = [
      await size({}, 1),
      await size({ width: 540, height: 380 }, 1),
      await size({}),
    ];
    expect(larger.width - plain.width).toBe(100);
    expect(larger.height - plain.height).toBe(100);
    expect(doubled.width).toBe(2 * plain.width);
  });

  test("draws text, each letter as itself", async () => {
    const draw = async (text) => {
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"><text y="15">${text}</text></svg>`;
      return decode(await renderPng(svg)).data.join();
    };
    // The last is in no font, and shows what a missing letter looks like.
    const letters = ["", "a", "σ", "Ж", "é", "°", "−", "\u{10FFFD}"];
    expect(new Set(await Promise.all(letters.map(draw))).size).toBe(letters.length);
  });

  test("survives markup and control characters in names", async () => {
    const chart = labelsChart(x, y, { title: MARKUP, feature: MARKUP, classNames: [MARKUP, "b"] });
    expect(decode(await renderPng(chart)).width).toBeGreaterThan(880);
  });
});

describe("the fit report", () => {
  const report = (X, y, options = {}) => {
    const inference = infer(X, y);
    return fitReport({ X, y, model: inference.model, inference, ...options });
  };

  test("shows the figures, and the plots that suit one column", async () => {
    const page = await report(X, y, {
      target: "outcome",
      classNames: ["well", "ill"],
      facts: [["Rows dropped", 177]],
    });
    for (const text of ["2.197", "1.633", "9.000", "profile interval", "177", "outcome is “ill”"]) {
      expect(page).toContain(text);
    }
    expect(texts(page)).toEqual(
      expect.arrayContaining(["x1=0 (4 cases)", "x1=1 (4 cases)", "ROC curve, AUC 0.750", "Calibration"]),
    );
    expect(page).not.toMatch(/(src|href)="(?!data:|#)/);
  });

  test("marks Youden's threshold, and draws the curves of held-out rows where there are such", async () => {
    const heldOut = { y: [0, 1, 0, 1], probabilities: [0.1, 0.35, 0.4, 0.8] };
    // The events rank first and third, so their precisions are 1 and 2/3.
    expect(texts(await report(X, y, { heldOut }))).toEqual(
      expect.arrayContaining(["≥ 0.800", "Average precision 0.833"]),
    );
  });

  test("draws the fitted curve of a numeric column", async () => {
    expect(
      texts(
        await report(
          x.map((value) => [10 + 2 * value]),
          y,
        ),
      ),
    ).toContain("0.5 at 11");
  });

  test("writes long names in full, so that they can be told apart", async () => {
    const featureNames = ["asthma", "diabetes"].map(
      (end) => `Has a doctor ever told you that you have or had ${end}`,
    );
    const drawn = texts(
      await renderSvg(coefficientChart(featureNames.map((name) => ({ name, estimate: 1 })))),
    );
    for (const name of featureNames) expect(drawn.join(" ")).toContain(name);
  });

  test.each(["constructor", "__proto__", "toString"])("draws a column and a class named %s", async (name) => {
    const page = await report(
      x.map((value) => [2 * value]),
      y,
      { featureNames: [name], classNames: [name, "b"] },
    );
    expect(texts(page)).toContain(name);
  });

  test("scores with the threshold, weights and offsets", async () => {
    const accuracy = async (options) => (await report(X, y, options)).match(/Accuracy<\/dt><dd>([\d.]+)/)[1];
    expect(await accuracy({ threshold: 0.9 })).toBe("0.500");
    expect(await accuracy({ weights: [1, 1, 1, 0, 0, 1, 1, 1] })).toBe("1.000");
    expect(await accuracy({ offsets: [9, 0, 0, 0, 0, 0, 0, 0] })).toBe("0.625");
  });

  test("names what is withheld, and shows no huge estimate", async () => {
    const page = await report(
      x.map((value) => [value, 1 - value]),
      x,
    );
    expect(page.match(/>(separated|redundant)<\/td>/g)).toHaveLength(3);
    expect(page).toContain("No finite estimate exists");
  });

  test("of a textbook fit has its loss and coefficients", async () => {
    const model = gradientDescent(plane, y);
    const page = await fitReport({ X: plane, y, model, losses: model.losses });
    expect(texts(page)).toEqual(expect.arrayContaining(["Loss by epoch", "Coefficients", "x2"]));
    expect(page).toContain(model.theta[1].toFixed(4));
  });

  test("keeps the user's text as text", async () => {
    const names = { title: MARKUP, target: MARKUP, notes: [MARKUP], facts: [[MARKUP, MARKUP]] };
    const labels = [0, 1, 2, 0, 1, 2, 0, 1].map((k) => `${MARKUP}${k}`);
    const page = await report(plane, labels, { ...names, featureNames: [MARKUP, `"]${MARKUP}'`] });
    expect(page).not.toContain("<script");
    expect(page).toContain("&#60;script");
    expect(texts(page).filter((text) => text.startsWith("ROC"))).toHaveLength(3);
  });
});
