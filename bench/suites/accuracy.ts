import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readResults } from "thermologit/batch";
import type { Scores } from "thermologit/labels";
import { needsBackbone, parseSegmenter } from "thermologit/segment";
import { dataFolder, inTemporaryFolder, peerPython, runCommand, startTable } from "../harness.js";
import {
  FOREST_SETS,
  readingOptions,
  runForest,
  SETS,
  setFolder,
  TRAININGS,
  type Training,
  trainedModel,
} from "../segmentation-sets.js";

// Words: any of the sets, any of the trainings, and `forest`. Without words, it takes about half an hour on two cores.
const USUAL = ["quick", "quick-strokes", "strokes", "five", "default", "objects", "forest"];

type ObjectScores = Scores & { readonly objects?: { readonly f1: number | null } };

export async function run(words: string[]): Promise<void> {
  const data = dataFolder();
  if (!data) return;
  const named = words.filter((word) => word in TRAININGS || word === "forest");
  const methods = named.length > 0 ? named : USUAL;
  const isChosen = (set: string) => words.includes(set) || !SETS.some((any) => words.includes(any));
  const python = methods.includes("forest") ? peerPython() : undefined;
  const printRow = startTable(
    ...["Set", "Method", "Pooled IoU on test", "Held-out IoU", "Keeps the backbone", "Training (s)"],
    ...["Worst fifth flagged", "Object F1"],
  );
  await inTemporaryFolder((scratch) => {
    for (const method of methods) {
      if (method !== "forest") {
        for (const set of TRAININGS[method as Training].sets.filter(isChosen))
          printRow(set, method, ...measure(data, scratch, set, method as Training));
      } else if (python) {
        for (const set of FOREST_SETS.filter(isChosen))
          printRow(set, method, forestIoU(python, data, scratch, set));
      }
    }
  });
}

function measure(data: string, scratch: string, set: string, training: Training): string[] {
  const { path, seconds } = trainedModel(data, scratch, set, training);
  const model = parseSegmenter(readFileSync(path, "utf8"));
  const out = join(scratch, `${set}-${training}`);
  const objects = training === "objects";
  const outputs = objects ? ["--split", "--only", "masks,table,instances"] : ["--only", "masks,table"];
  runCommand(
    "segment",
    setFolder(data, set, "test", "images"),
    "--model",
    path,
    "--out",
    out,
    ...outputs,
    ...readingOptions(set),
  );
  const scores = scoreOf(data, set, out, objects);
  return [
    format(scores.iou),
    format(model.heldOutIoU),
    needsBackbone(model) ? "yes" : "no",
    seconds?.toFixed(0) ?? "–",
    worstFlagged(scores, out),
    format(objects ? scores.objects?.f1 : null),
  ];
}

function forestIoU(python: string, data: string, scratch: string, set: string): string {
  const masks = join(scratch, `${set}-forest`);
  runForest(python, data, set, setFolder(data, set, "test", "images"), masks);
  return format(scoreOf(data, set, masks).iou);
}

function scoreOf(data: string, set: string, masks: string, objects = false): ObjectScores {
  const labels = setFolder(data, set, "test", objects ? "instances" : "labels");
  return JSON.parse(
    runCommand("score", masks, "--labels", labels, "--json", ...(objects ? ["--instances"] : [])).output,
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

function format(iou?: number | null): string {
  return iou?.toFixed(3) ?? "–";
}
