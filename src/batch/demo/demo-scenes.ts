import { join } from "node:path";
import { encodeLabels, formatClassNames } from "../../labels/index.js";
import { SIMULATED_CLASSES, type SimulatedScene, simulateScenes } from "../../segment/simulated-scenes.js";
import { encodeFrameTiff } from "../../thermal/index.js";
import { type OutputFolder, openOutputFolder, writeInto } from "../output-folder.js";
import { CLASSES_FILE } from "../results/result-layout.js";

export interface SceneFolders {
  readonly images: string;
  readonly labels: string;
}

const SCENES_A_SET = 12;

/** Writes simulated scenes as float TIFFs in °C with their true masks: a set to train on, and one to test on. */
export function writeDemoScenes(path: string): { train: SceneFolders; test: SceneFolders } {
  const folder = openOutputFolder(path);
  const scenes = simulateScenes(2 * SCENES_A_SET);
  const writeSet = (set: string, members: readonly SimulatedScene[]): SceneFolders => {
    writeSceneImages(folder, members, `${set}/images/`);
    writeInto(folder, `${set}/labels/${CLASSES_FILE}`, formatClassNames(SIMULATED_CLASSES));
    for (const { name, labels } of members)
      writeInto(folder, `${set}/labels/${name}.png`, encodeLabels(labels));
    return { images: join(path, set, "images"), labels: join(path, set, "labels") };
  };
  return {
    train: writeSet("train", scenes.slice(0, SCENES_A_SET)),
    test: writeSet("test", scenes.slice(SCENES_A_SET)),
  };
}

/** Writes scenes without their labels, as `PREFIX` + name + `.tif`. */
export function writeSceneImages(folder: OutputFolder, scenes: readonly SimulatedScene[], prefix = ""): void {
  for (const { name, frame } of scenes) writeInto(folder, `${prefix}${name}.tif`, encodeFrameTiff(frame));
}
