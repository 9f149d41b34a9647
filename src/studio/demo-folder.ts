import { writeSceneImages } from "../batch/demo/demo-scenes.js";
import { openOutputFolder } from "../batch/output-folder.js";
import { demoScenes } from "./demo-scenes.js";

/** Writes the scenes without their true masks. Labels from an earlier try stay. */
export function writeDemoFolder(path: string): string {
  writeSceneImages(openOutputFolder(path), demoScenes());
  return path;
}
