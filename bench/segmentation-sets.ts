import { existsSync } from "node:fs";
import { join } from "node:path";
import { peerScript, runCommand, runProgram } from "./harness.js";

export const SETS = ["udder", "motor", "sea-ice", "small-targets"];

export function setFolder(data: string, set: string, ...parts: string[]): string {
  return join(data, "segmentation", set, ...parts);
}

export type Training = "default" | "quick" | "strokes";

/** Trains a model into the folder THERMOLOGIT_MODELS, or else `scratch`, unless it is there already. */
export function trainedModel(
  data: string,
  scratch: string,
  set: string,
  training: Training,
): { path: string; seconds?: number } {
  const path = join(
    process.env.THERMOLOGIT_MODELS || scratch,
    training === "default" ? `${set}.json` : `${set}-${training}.json`,
  );
  if (existsSync(path)) return { path };
  const labels = setFolder(data, set, "train", training === "strokes" ? "strokes" : "labels");
  const words = [setFolder(data, set, "train", "images"), "--labels", labels, "--out", path];
  return {
    path,
    seconds: runCommand("train", ...words, ...(training === "quick" ? ["--quick"] : [])).seconds,
  };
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
