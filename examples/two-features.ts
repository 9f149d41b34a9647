// Two features: gradient ascent on the summed log-likelihood, and then the optimum that it is heading for.
// Usage: npm run example -- examples/two-features.ts [FOLDER] [--data FILE]
// FILE has two numbers and a label on each line, separated by white space. Without it, points are simulated.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { gradientAscent, infer, predictProba, sigmoid } from "thermologit/logistic";
import { boundaryChart, calibrationChart, coefficientChart, rocChart } from "thermologit/plot";
import { saveCharts } from "./save-charts.js";

function readRows(path: string): number[][] {
  const lines = readFileSync(path, "utf8").split("\n");
  return lines.filter((line) => line.trim()).map((line) => line.trim().split(/\s+/).map(Number));
}

function simulateRows(): number[][] {
  // Park and Miller's generator, so that every run has the same points.
  let state = 2024;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return Array.from({ length: 100 }, () => {
    const [x1, x2] = [6 * random() - 3, 14 * random()];
    return [x1, x2, random() < sigmoid(9 + x1 - 1.3 * x2) ? 1 : 0];
  });
}

const { values, positionals } = parseArgs({ options: { data: { type: "string" } }, allowPositionals: true });
const rows = values.data ? readRows(values.data) : simulateRows();
const X = rows.map((row) => row.slice(0, -1));
const y = rows.map((row) => row[row.length - 1]);

const climbed = gradientAscent(X, y);
const { model, terms } = infer(X, y);
console.log("After 500 steps:", ...climbed.theta);
console.log("At the optimum: ", ...terms.map(({ estimate }) => estimate));

const events = y.map((label) => label === model.classes[1]);
const probabilities = predictProba(model, X);
await saveCharts(positionals[0], {
  "two-features-boundary": boundaryChart(X, y, { model: climbed, title: "After 500 steps" }),
  "two-features-roc": rocChart(events, probabilities),
  "two-features-calibration": calibrationChart(events, probabilities, { bins: 5 }),
  ...(model.status === "converged" && { "two-features-coefficients": coefficientChart(terms.slice(1)) }),
});
