import { writeSceneImages } from "../batch/demo-scenes.js";
import { openOutputFolder } from "../batch/output-folder.js";
import { simulateScenes } from "../segment/simulated-scenes.js";

/** Simulated hands on a desk. */
export function demoScenes() {
  return simulateScenes(16, { width: 400 });
}

/** Writes the scenes without their true masks. Labels from an earlier try stay. */
export function writeDemoFolder(path: string): string {
  writeSceneImages(openOutputFolder(path), demoScenes());
  return path;
}
