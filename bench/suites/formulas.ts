// Whole commands with a formula, at a usual size and at ten times that.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inTemporaryFolder, measureCommand, startTable } from "../harness.js";
import { FORMULA, simulateStudy } from "../tables/simulated-study.js";

const SIZES = [20_000, 200_000];

function writeStudy(path: string, rows: number, districts?: number): string {
  const study = simulateStudy(rows, districts);
  writeFileSync(path, [Object.keys(study[0]), ...study.map(Object.values)].join("\n"));
  return path;
}

export function run(): Promise<void> {
  return inTemporaryFolder((folder) => {
    const tables = SIZES.map((rows) => writeStudy(join(folder, `${rows}.csv`), rows));
    const [model, out, report] = ["model.json", "out.csv", "report.html"].map((name) => join(folder, name));
    const fit = ["fit", "--formula", FORMULA];
    const jobs = {
      fit: [...fit, "--out", model],
      "fit --cluster": [...fit, "--cluster", "subject"],
      "fit --validate": [...fit, "--validate"],
      "fit --term-tests": [...fit, "--term-tests"],
      "fit --marginal-effects": [...fit, "--marginal-effects"],
      "fit --diagnostics --roc": [...fit, "--diagnostics", "--roc"],
      "fit --report": [...fit, "--report", report],
      "predict --intervals": ["predict", "--model", model, "--intervals", "--out", out],
    };
    const printJob = startTable("Command", ...SIZES.flatMap((rows) => [`${rows} rows, s`, "MB"]));
    for (const [name, words] of Object.entries(jobs)) {
      const results = tables.map((table) => measureCommand(...words.toSpliced(1, 0, table)));
      printJob(
        name,
        ...results.flatMap(({ seconds, megabytes }) => [seconds.toFixed(2), megabytes.toFixed(0)]),
      );
    }

    const printLevels = startTable("Levels of a category in 100,000 rows", "s");
    for (const levels of [200, 900, 2000, 20_000]) {
      const table = writeStudy(join(folder, "levels.csv"), 100_000, levels);
      const { seconds } = measureCommand("fit", table, "--formula", "y ~ age + smoke + factor(district)");
      printLevels(levels, seconds.toFixed(2));
    }
  });
}
