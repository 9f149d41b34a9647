import { existsSync } from "node:fs";
import { join } from "node:path";
import { peerScript, runCommand, runProgram } from "./harness.js";

/** The sets that the forest is run on: it reads pictures only. */
export const FOREST_SETS = ["udder", "motor", "sea-ice", "small-targets"];
export const SETS = [...FOREST_SETS, "aerial-cars", "wheat-plots"];

const WITH_STROKES = ["udder", "motor", "sea-ice", "aerial-cars"];

/** Each way to train: the folder of labels, the options, and the sets that it is measured on. */
export const TRAININGS = {
  default: { labels: "labels", options: [], sets: SETS },
  five: { labels: "few", options: [], sets: ["udder", "aerial-cars"] },
  strokes: { labels: "strokes", options: [], sets: WITH_STROKES },
  quick: { labels: "labels", options: ["--quick"], sets: SETS },
  "quick-strokes": { labels: "strokes", options: ["--quick"], sets: WITH_STROKES },
  objects: { labels: "instances", options: ["--instances"], sets: ["aerial-cars"] },
  teacher: { labels: "labels", options: ["--backbone", "teacher"], sets: SETS },
  none: { labels: "labels", options: ["--backbone", "none"], sets: SETS },
} satisfies Record<string, { labels: string; options: string[]; sets: string[] }>;

export type Training = keyof typeof TRAININGS;

export function setFolder(data: string, set: string, ...parts: string[]): string {
  return join(data, "segmentation", set, ...parts);
}

/** The TIFFs of wheat-plots hold thousandths of a degree. */
export function readingOptions(set: string): string[] {
  return set === "wheat-plots" ? ["--scale", "0.001"] : [];
}

/** Trains a model into the folder THERMOLOGIT_TRAINED, or else `scratch`, unless it is there already. */
export function trainedModel(
  data: string,
  scratch: string,
  set: string,
  training: Training,
): { path: string; seconds?: number } {
  const path = join(process.env.THERMOLOGIT_TRAINED || scratch, `${set}-${training}.json`);
  if (existsSync(path)) return { path };
  const { labels, options } = TRAININGS[training];
  const [images, labelFolder] = ["images", labels].map((name) => setFolder(data, set, "train", name));
  const { seconds } = runCommand(
    "train",
    images,
    "--labels",
    labelFolder,
    "--out",
    path,
    ...options,
    ...readingOptions(set),
  );
  return { path, seconds };
}

/** Trains scikit-image's forest on a set, and times it on a folder of images. */
export function runForest(python: string, data: string, set: string, images: string, masks: string): number {
  const [script, model] = [peerScript("forest.py"), `${masks}.pickle`];
  const folders = ["images", "labels"].map((name) => setFolder(data, set, "train", name));
  runProgram(python, [
    script,
    "train",
    ...folders,
    model,
    ...(set === "small-targets" ? ["--every-target"] : []),
  ]);
  return runProgram(python, [script, "segment", images, model, masks]).seconds;
}
