import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Scores } from "thermologit/labels";
import { readResults } from "../../src/batch/results/read-results.js";
import { dataFolder, inTemporaryFolder, peerPython, runCommand, startTable } from "../harness.js";
import { runForest, SETS, setFolder, type Training, trainedModel } from "../segmentation-sets.js";

// Words: any of the sets, and any of the methods. All of it takes about twenty minutes on two cores.
const METHODS = ["quick", "default", "strokes", "forest"] as const;

export async function run(words: string[]): Promise<void> {
  const data = dataFolder();
  if (!data) return;
  const chosen = <T extends string>(all: readonly T[]) =>
    all.some((word) => words.includes(word)) ? all.filter((word) => words.includes(word)) : all;
  const python = chosen(METHODS).includes("forest") ? peerPython() : undefined;
  const printRow = startTable(
    "Set",
    "Method",
    "Pooled IoU on test",
    "Held-out IoU",
    "Training (s)",
    "Frames a second",
    "Worst fifth flagged",
  );
  await inTemporaryFolder((scratch) => {
    for (const method of chosen(METHODS)) {
      for (const set of chosen(SETS)) {
        if (method === "strokes" && !existsSync(setFolder(data, set, "train", "strokes"))) continue;
        if (method !== "forest") printRow(set, method, ...measure(data, scratch, set, method));
        else if (python) printRow(set, method, ...measureForest(python, data, scratch, set));
      }
    }
  });
}

function measure(data: string, scratch: string, set: string, training: Training): string[] {
  const model = trainedModel(data, scratch, set, training);
  const out = join(scratch, `${set}-${training}`);
  const { seconds } = runCommand(
    "segment",
    setFolder(data, set, "test", "images"),
    "--model",
    model.path,
    "--only",
    "masks,table",
    "--out",
    out,
  );
  const scores = scoreOf(data, set, out);
  const { heldOutIoU } = JSON.parse(readFileSync(model.path, "utf8"));
  const rate = (scores.images.length / seconds).toFixed(1);
  return [
    format(scores.iou),
    format(heldOutIoU),
    model.seconds?.toFixed(1) ?? "–",
    rate,
    worstFlagged(scores, out),
  ];
}

function measureForest(python: string, data: string, scratch: string, set: string): string[] {
  const masks = join(scratch, `${set}-forest`);
  const seconds = runForest(python, data, set, setFolder(data, set, "test", "images"), masks);
  const scores = scoreOf(data, set, masks);
  return [format(scores.iou), "–", "–", (scores.images.length / seconds).toFixed(1), "–"];
}

function scoreOf(data: string, set: string, masks: string): Scores {
  return JSON.parse(
    runCommand("score", masks, "--labels", setFolder(data, set, "test", "labels"), "--json").output,
  );
}

/** How many of the worst fifth of the frames by IoU are among the least confident fifth. */
function worstFlagged({ images }: Scores, out: string): string {
  const fifth = Math.round(images.length / 5);
  const doubtful = [...readResults(out)]
    .sort((a, b) => (a.confidence ?? 0) - (b.confidence ?? 0))
    .slice(0, fifth);
  const worst = images.toSorted((a, b) => (a.iou ?? 1) - (b.iou ?? 1)).slice(0, fifth);
  const flagged = worst.filter((image) =>
    doubtful.some(({ name }) => name === image.name?.replace(/\.png$/, "")),
  );
  return `${flagged.length} of ${fifth}`;
}

function format(iou: number | null): string {
  return iou?.toFixed(3) ?? "–";
}
