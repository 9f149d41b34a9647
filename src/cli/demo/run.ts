import { join } from "node:path";
import { bestThreshold, writeDemoScenes } from "../../batch/demo/demo-scenes.js";
import { type Job, writeJobSample } from "../../batch/demo/job-samples.js";
import { loadExamples } from "../../batch/examples.js";
import { openOutputFolder, writeInto } from "../../batch/files/output-folder.js";
import { listInputs } from "../../batch/inputs/list-inputs.js";
import { RESULT_FILES } from "../../batch/results/result-layout.js";
import { segmentFolder } from "../../batch/run/run-folder.js";
import { scoreFolders } from "../../batch/score/score-folders.js";
import { withProgress } from "../batch-run.js";
import { printRunSummary } from "../batch-summary.js";
import { formatColumns, printable } from "../terminal.js";
import { trainShowingProgress } from "../train/run.js";

const MODEL_FILE = "model.json";
const SIMULATED =
  "These scenes are simulated, not photographed: a hand on a sunlit desk, with a mug and a charger.";

export async function writeSample(job: Job, out: string): Promise<void> {
  const names = await writeJobSample(job, out);
  console.log(`Wrote simulated files to ${printable(out)}: ${names.join(", ")}`);
  console.log(`The package's docs/jobs/${job}.md has the commands to run on them.`);
}

export async function demo(out: string): Promise<void> {
  const { train, test } = writeDemoScenes(out);
  const load = ({ images, labels }: typeof train) => loadExamples(listInputs([images]), labels);
  const [training, testing] = [await load(train), await load(test)];
  console.log(SIMULATED);
  console.log(
    `Training on ${training.examples.length} of them, then segmenting ${testing.examples.length} others.\n`,
  );

  const model = await trainShowingProgress([], training, { quick: true, backbone: "none" });
  writeInto(openOutputFolder(out), MODEL_FILE, JSON.stringify(model));
  const summary = await withProgress("Segmenting", (hooks) =>
    segmentFolder(test.images, { ...hooks, out, model, note: SIMULATED }),
  );
  if (!summary) return;
  if (summary.counts.failed > 0) return printRunSummary(out, summary);

  const threshold = bestThreshold(testing.examples);
  const comparison = [
    ["Finding the hand in the unseen scenes", "IoU"],
    [
      `  the best threshold (${threshold.value.toFixed(1)} °C, picked knowing the answers)`,
      threshold.iou.toFixed(3),
    ],
    ["  logistic regression", (await scoreFolders(out, test.labels)).iou?.toFixed(3) ?? ""],
  ];
  const places = [
    [`  ${join(out, RESULT_FILES.report)}`, "in a browser: every scene with its outline"],
    [`  ${join(out, RESULT_FILES.table)}`, "the hand's temperatures; masks/ and overlays/ lie beside it"],
  ];
  const word = (path: string) => (/[^\w./\\:-]/.test(path) ? `"${path}"` : path);
  console.log(`${formatColumns(comparison)}

Open
${formatColumns(places, 2)}

Then paint a few strokes yourself, or train and segment as this demo did:
  thermologit studio ${word(test.images)}
  thermologit train ${word(train.images)} --labels ${word(train.labels)} --quick --out model.json
  thermologit segment ${word(test.images)} --model model.json --out results`);
}
