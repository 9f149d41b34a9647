import { statSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import { globSync } from "tinyglobby";
import type { WeightsFile } from "../../pretrained/weights.js";

export interface ModelsOption {
  /** The folder of pretrained weights. Default: `THERMOLOGIT_MODELS`, or else the user's cache. */
  readonly models?: string;
}

export function modelsFolder({ models }: ModelsOption): string {
  return models || process.env.THERMOLOGIT_MODELS || envPaths("thermologit", { suffix: "" }).cache;
}

/** Where a download is kept. */
export function storedPath(file: WeightsFile, options: ModelsOption): string {
  return join(modelsFolder(options), file.repository, "model.safetensors");
}

/** Deep enough for Hugging Face's own cache: `hub/models--NAME/snapshots/COMMIT/model.safetensors`. */
const SEARCH_DEPTH = 4;

/** The file, wherever in the folder the user put it: the two networks' files have one name, but not one size. */
export function findWeights(file: WeightsFile, options: ModelsOption): string | undefined {
  const stored = storedPath(file, options);
  if (sizeOf(stored) === file.bytes) return stored;
  const others = globSync("**/*.safetensors", {
    cwd: modelsFolder(options),
    deep: SEARCH_DEPTH,
    absolute: true,
  });
  return others.find((path) => sizeOf(path) === file.bytes);
}

function sizeOf(path: string): number | undefined {
  try {
    return statSync(path).size;
  } catch {
    return undefined;
  }
}
