import { join } from "node:path";
import { inTemporaryFolder, peerPython, peerScript, runCommand, runProgram, startTable } from "../harness.js";
import { type TableShape, writeSimulatedTable } from "../tables/simulated-table.js";
import { medianMilliseconds } from "../timing.js";

const decimals = (count: number) => (value: number) => value.toFixed(count);

const SHAPES: Record<string, TableShape> = {
  small: { bytes: 8e4, numbers: 10, categories: 2, formatNumber: decimals(3) },
  medium: { bytes: 1e7, numbers: 30, categories: 0, formatNumber: decimals(6) },
  "six-decimals": { bytes: 1e8, numbers: 30, categories: 0, formatNumber: decimals(6) },
  "all-digits": { bytes: 1e8, numbers: 30, categories: 0, formatNumber: String },
  "quoted-text": { bytes: 1e8, numbers: 12, categories: 5, formatNumber: decimals(4) },
};

const PEERS = ["pandas", "polars"];

/** Whole commands, start-up included. Words choose among the shapes; `fit` leaves out predict. */
export async function run(words: string[]): Promise<void> {
  const python = peerPython();
  const chosen = Object.entries(SHAPES).filter(
    ([name]) => words.includes(name) || words.every((word) => word === "fit"),
  );
  const peerHeadings = PEERS.flatMap((peer) => [`${peer} + scikit-learn, s`, "Ratio"]);
  const printRow = startTable(
    "Table",
    "MB",
    "Command",
    "thermologit, s",
    ...peerHeadings,
    "Log-loss, ours − theirs",
  );
  for (const [name, shape] of chosen) {
    await inTemporaryFolder(async (folder) => {
      const [table, model, out, peerOut] = ["t.csv", "m.json", "a.csv", "b.csv"].map((file) =>
        join(folder, file),
      );
      writeSimulatedTable(table, shape);
      const compare = async (task: string, ourWords: string[], repeats: number) => {
        let ourOutput = "";
        let peerOutput = "";
        const ours = await medianMilliseconds(() => {
          ourOutput = runCommand(task, table, ...ourWords).output;
        }, repeats);
        const peerCells: string[] = [];
        for (const peer of PEERS) {
          const peerWords = [peerScript("fit_table.py"), peer, task, table, join(folder, peer), peerOut];
          const theirs =
            python &&
            (await medianMilliseconds(() => {
              peerOutput = runProgram(python, peerWords).output;
            }, repeats));
          peerCells.push(
            ...(theirs ? [(theirs / 1000).toFixed(2), `${(theirs / ours).toFixed(1)}×`] : ["", ""]),
          );
        }
        const gap =
          peerOutput && (JSON.parse(ourOutput).metrics.logLoss - Number(peerOutput)).toExponential(1);
        printRow(name, shape.bytes / 1e6, task, (ours / 1000).toFixed(2), ...peerCells, gap);
      };
      await compare("fit", ["--json", "--out", model], 3);
      if (!words.includes("fit"))
        await compare("predict", ["--model", model, "--out", out], shape.bytes < 1e8 ? 3 : 1);
    });
  }
}
