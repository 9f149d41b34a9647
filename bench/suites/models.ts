// The other likelihoods and robust errors, from arrays to standard errors, against R and statsmodels.
// Words choose models by name; `rows=N`, `columns=N` and `seed=N` change the simulated table.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type InferOptions, infer, sigmoid } from "thermologit/logistic";
import { seededRandom } from "../../src/core/random.js";
import { saveTask } from "../fitting/files.js";
import { correlated } from "../fitting/problems.js";
import { inTemporaryFolder, peerPython, peerScript, runProgram, startTable } from "../harness.js";
import { medianMilliseconds } from "../timing.js";

/** A peer that was stopped has no errors, and needs at least that long. */
interface PeerResult {
  readonly milliseconds: number;
  readonly errors?: number[];
}

/** Each makes y, and the trials, set or cluster of each row, from the rows' true scores. */
type Simulation = (
  scores: Float64Array,
  random: () => number,
) => { y: Int32Array; extra: Int32Array; options: InferOptions };

const latent = (scores: Float64Array, random: () => number) =>
  scores.map((z) => z - Math.log(1 / random() - 1));
const inGroupsOf = (size: number, scores: Float64Array) =>
  Int32Array.from(scores, (_, row) => Math.floor(row / size));

/** The rows of each set with the highest latent scores are its cases. */
const matched =
  (size: number, cases: number): Simulation =>
  (scores, random) => {
    const [values, strata] = [latent(scores, random), inGroupsOf(size, scores)];
    const rank = (row: number) =>
      values.subarray(size * strata[row], size * (strata[row] + 1)).filter((z) => z > values[row]).length;
    return { y: strata.map((_, row) => Number(rank(row) < cases)), extra: strata, options: { strata } };
  };

const binary =
  (options: (clusters: Int32Array) => InferOptions): Simulation =>
  (scores, random) => {
    const extra = inGroupsOf(20, scores);
    return {
      y: Int32Array.from(latent(scores, random), (z) => Number(z > 0)),
      extra,
      options: options(extra),
    };
  };

const MODELS: Record<string, Simulation> = {
  trials(scores, random) {
    const trials = Int32Array.from(scores, () => 1 + 20 * random());
    const y = trials.map(
      (n, row) => Array.from({ length: n }, random).filter((u) => u < sigmoid(scores[row])).length,
    );
    return { y, extra: trials, options: { trials } };
  },
  ordinal(scores, random) {
    const y = Int32Array.from(
      latent(scores, random),
      (z) => [-2, -0.5, 0.5, 2].filter((cut) => z > cut).length,
    );
    return { y, extra: y, options: { ordinal: [0, 1, 2, 3, 4] } };
  },
  "matched-1-in-5": matched(5, 1),
  "matched-4-in-20": matched(20, 4),
  robust: binary(() => ({ robust: true })),
  clustered: binary((clusters) => ({ clusters })),
};

export async function run(words: string[]): Promise<void> {
  const setting = (name: string, usual: number) =>
    Number(words.find((word) => word.startsWith(`${name}=`))?.split("=")[1] ?? usual);
  const names = words.filter((word) => !word.includes("="));
  const [rows, columns, seed] = [setting("rows", 100_000), setting("columns", 10), setting("seed", 1)];
  const { X } = correlated({ rows, columns, seed });
  const scores = new Float64Array(rows).map(
    (_, row) => X.data[row * columns] - X.data[(row + 1) * columns - 1] / 2,
  );
  const hasR = spawnSync("Rscript", ["--version"]).status === 0;
  if (!hasR) console.log("Rscript is not on PATH: R is left out.");
  const peers = [
    [hasR && "Rscript", "models.R"],
    [peerPython(), "models.py"],
  ] as const;
  const printRow = startTable(
    "Model",
    "First call, ms",
    "ms",
    "R, ms",
    "statsmodels, ms",
    "Ratio",
    "Standard errors differ by",
  );
  for (const [name, simulate] of Object.entries(MODELS).filter(
    ([name]) => names.length === 0 || names.includes(name),
  )) {
    const { y, extra, options } = simulate(scores, seededRandom(seed));
    const ours = () => infer(X, y, { ...options, intervals: "wald" });
    const [first, later] = [await medianMilliseconds(ours, 1), await medianMilliseconds(ours)];
    const results = await inTemporaryFolder((folder) => {
      saveTask(folder, { job: "fit", l1: 0, l2: 0 }, { X, y });
      writeFileSync(join(folder, "extra"), extra);
      return peers.map(([program, script]): PeerResult | undefined =>
        program ? JSON.parse(runProgram(program, [peerScript(script), folder, name]).output) : undefined,
      );
    });
    const slopes = ours().terms.filter((term) => term.name.startsWith("x"));
    const found = results.filter((result) => result !== undefined);
    const differences = found.flatMap(({ errors = [] }) =>
      errors.map((error, j) => Math.abs(error / Number(slopes[j].standardError) - 1)),
    );
    const times = results.map((result) =>
      result ? `${result.errors ? "" : "> "}${result.milliseconds.toFixed(0)}` : "",
    );
    const ratio = Math.min(...found.map(({ milliseconds }) => milliseconds)) / later;
    const comparison =
      found.length > 0 ? [`${ratio.toFixed(1)}×`, Math.max(...differences).toExponential(0)] : ["", ""];
    printRow(name, first.toFixed(0), later.toFixed(0), ...times, ...comparison);
  }
}
