// Two features: gradient ascent on the summed log-likelihood, and then the optimum that it is heading for.
// Usage: npm run example -- examples/two-features.ts [FOLDER] [--data FILE]
// FILE has two numbers and a label on each line, separated by white space. Without it, points are simulated.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { gradientAscent, infer, predictProba, sigmoid } from "thermologit/logistic";
import { boundaryChart, calibrationChart, coefficientChart, rocChart } from "thermologit/plot";
import { saveCharts } from "./save-charts.js";

function readRows(path: string): number[][] {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return lines.filter((line) => line.trim()).map((line) => line.trim().split(/\s+/).map(Number));
}

/** Multiples of an irrational number spread evenly over [0, 1), and are the same in every run. */
function simulateRows(): number[][] {
  return Array.from({ length: 100 }, (_, i) => {
    const [a, b, chance] = [2, 3, 7].map((n) => ((i + 1) * Math.sqrt(n)) % 1);
    const [x1, x2] = [6 * a - 3, 14 * b];
    return [x1, x2, chance < sigmoid(9 + x1 - 1.3 * x2) ? 1 : 0];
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
