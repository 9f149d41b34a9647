// Usage: npm run bench -- inference [WORD...]. A word chooses the rows whose name contains it.
import { type InferOptions, infer } from "thermologit/logistic";
import { fitReport, renderPng, sigmoidChart } from "thermologit/plot";
import { saveTask } from "../fitting/files.js";
import { awkward, correlated, type Data } from "../fitting/problems.js";
import { inTemporaryFolder, peerPython, peerScript, runProgram, startTable } from "../harness.js";
import { medianMilliseconds } from "../timing.js";

const TABLES: Record<string, () => Data> = {
  "small: 400 × 6": () => correlated({ rows: 400, columns: 6, seed: 1 }),
  "medium: 5,000 × 30": () => correlated({ rows: 5000, columns: 30, seed: 2 }),
  "wide: 32,000 × 100, skewed, with rare flags": () => awkward({ rows: 32_000, columns: 100, seed: 3 }),
  "long: 1,000,000 × 30": () => correlated({ rows: 1_000_000, columns: 30, seed: 4 }),
  "classes: 20,000 × 16, 7 classes": () => correlated({ rows: 20_000, columns: 16, classes: 7, seed: 5 }),
};

export async function run(words: string[]): Promise<void> {
  const isChosen = (name: string) => words.length === 0 || words.some((word) => name.includes(word));
  const python = peerPython();
  const printRow = startTable(
    "Table",
    "Default, ms",
    "Its intervals",
    "Wald, ms",
    "statsmodels (Wald), ms",
    "Ratio",
    "Standard errors differ by",
  );
  for (const [name, make] of Object.entries(TABLES).filter(([name]) => isChosen(name))) {
    const data = make();
    const { terms, intervalMethod } = infer(data.X, data.y);
    const [usual, wald] = [await timeInference(data, {}), await timeInference(data, { intervals: "wald" })];
    const peer = python && (await timeStatsmodels(python, data));
    const errors = terms.map(({ standardError }) => standardError);
    const comparison = peer
      ? [
          peer.milliseconds.toFixed(1),
          `${(peer.milliseconds / wald).toFixed(1)}×`,
          disagreement(errors, peer.errors),
        ]
      : ["", "", ""];
    printRow(name, usual.toFixed(1), intervalMethod ?? "none", wald.toFixed(1), ...comparison);
  }
  await timeOthers(isChosen);
}

function timeInference({ X, y }: Data, options: InferOptions): Promise<number> {
  return medianMilliseconds(() => infer(X, y, options), X.data.length > 1e5 ? 3 : 25);
}

function timeStatsmodels(python: string, data: Data): Promise<{ milliseconds: number; errors: number[] }> {
  return inTemporaryFolder((folder) => {
    saveTask(folder, { job: "fit", l1: 0, l2: 0 }, data);
    return JSON.parse(runProgram(python, [peerScript("infer_statsmodels.py"), folder]).output);
  });
}

/** The greatest relative difference, among the terms that are not separated. */
function disagreement(ours: (number | null)[], theirs: number[]): string {
  return Math.max(
    ...ours.map((error, j) => (error === null ? 0 : Math.abs(theirs[j] / error - 1))),
  ).toExponential(0);
}

/** What statsmodels does not do. */
async function timeOthers(isChosen: (name: string) => boolean): Promise<void> {
  const table = (rows: number, columns: number) => correlated({ rows, columns, seed: 6 });
  const report = ({ X, y }: Data) => {
    const inference = infer(X, y);
    return medianMilliseconds(() => fitReport({ X, y, model: inference.model, inference }), 3);
  };
  const jobs: Record<string, () => Promise<number>> = {
    "profile intervals, 32,000 × 100": () => timeInference(table(32_000, 100), { intervals: "profile" }),
    "firth, 400 × 6": () => timeInference(table(400, 6), { firth: true }),
    "firth, 32,000 × 100": () => timeInference(table(32_000, 100), { firth: true }),
    "report, 1,000 × 2": () => report(table(1000, 2)),
    "report, 1,000,000 × 2": () => report(table(1_000_000, 2)),
    "png of a chart": () => medianMilliseconds(() => renderPng(sigmoidChart())),
  };
  const printRow = startTable("Job", "ms");
  for (const [name, time] of Object.entries(jobs))
    if (isChosen(name)) printRow(name, (await time()).toFixed(0));
}
