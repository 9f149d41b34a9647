import { writeSceneImages } from "../batch/demo/demo-scenes.js";
import { openOutputFolder } from "../batch/output-folder.js";
import { type SimulatedScene, simulateScenes } from "../segment/simulated-scenes.js";

/** What the studio opens without a folder: simulated hands on a desk. */
export function demoScenes(): SimulatedScene[] {
  return simulateScenes(16, { width: 400 });
}

/** Writes the scenes without their true masks. Labels from an earlier try stay. */
export function writeDemoFolder(path: string): string {
  writeSceneImages(openOutputFolder(path), demoScenes());
  return path;
}
