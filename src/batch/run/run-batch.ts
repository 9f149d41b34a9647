// For the changeover: use `segmentFolder`.
import { existsSync } from "node:fs";
import type { Inputs } from "../inputs/list-inputs.js";
import type { SegmentFolderOptions } from "./options.js";
import { segmentFolder } from "./run-folder.js";

export function runBatch(options: SegmentFolderOptions & { inputs: Inputs; threads: unknown }) {
  const corrections =
    options.corrections && existsSync(options.corrections) ? options.corrections : undefined;
  return segmentFolder(options.inputs, { ...options, corrections, workers: 2 });
}
