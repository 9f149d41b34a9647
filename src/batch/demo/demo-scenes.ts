import { join } from "node:path";
import { encodeLabels, formatClassNames, type LabelMap } from "../../labels/index.js";
import { SIMULATED_CLASSES, type SimulatedScene, simulateScenes } from "../../segment/simulated-scenes.js";
import { encodeFrameTiff, type Frame } from "../../thermal/index.js";
import { type OutputFolder, openOutputFolder, writeInto } from "../files/output-folder.js";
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

const STEPS_A_DEGREE = 10;

/**
 * The threshold, in steps of 0.1, whose pixels at or above it have the highest pooled IoU with class 1.
 * It is chosen with the labels in hand, so no rule for picking one threshold can do better.
 */
export function bestThreshold(examples: readonly { frame: Frame; labels: LabelMap }[]): {
  value: number;
  iou: number;
} {
  const histogram = new Map<number, { inside: number; outside: number }>();
  let region = 0;
  for (const { frame, labels } of examples) {
    for (let pixel = 0; pixel < frame.values.length; pixel++) {
      const step = Math.floor(frame.values[pixel] * STEPS_A_DEGREE);
      const counts = histogram.get(step) ?? { inside: 0, outside: 0 };
      histogram.set(step, counts);
      if (labels.indexes[pixel] === 1) counts.inside++;
      else counts.outside++;
    }
  }
  for (const { inside } of histogram.values()) region += inside;
  let [found, mistaken, best] = [0, 0, { value: Infinity, iou: 0 }];
  for (const [step, { inside, outside }] of [...histogram].sort(([a], [b]) => b - a)) {
    [found, mistaken] = [found + inside, mistaken + outside];
    const iou = found / (region + mistaken);
    if (iou > best.iou) best = { value: step / STEPS_A_DEGREE, iou };
  }
  return best;
}
