import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { InputError } from "../../core/input-error.js";
import {
  type Backbone,
  loadBackbone,
  loadOutliner,
  type NetworkName,
  type NetworkOptions,
  type OnnxRuntime,
  type Outliner,
  WEIGHTS,
  weightsUrl,
} from "../../pretrained/index.js";
import { errorCode, explainFileError } from "../files/file-errors.js";
import { type DownloadOptions, download } from "./download.js";
import { findWeights, type ModelsOption, modelsFolder } from "./folder.js";

export type { DownloadOptions, ModelsOption, NetworkName };

export type OpenOptions = ModelsOption & NetworkOptions;

export function hasWeights(name: NetworkName, options: ModelsOption = {}): boolean {
  return findWeights(WEIGHTS[name], options) !== undefined;
}

/** Fetches a network's weights from its makers, unless they are there already, and gives their path. */
export function downloadWeights(name: NetworkName, options: DownloadOptions = {}): Promise<string> {
  return download(WEIGHTS[name], options);
}

/** DINOv2 from the folder of weights. It never downloads. */
export function openBackbone(options: OpenOptions = {}): Promise<Backbone> {
  return open("backbone", loadBackbone, options);
}

let shared: Promise<Backbone> | undefined;

/** One backbone for all the frames and tiles that this thread is given. It is never released. */
export function sharedBackbone(options: OpenOptions): Promise<Backbone> {
  shared ??= openBackbone(options).catch((error) => {
    shared = undefined;
    throw error;
  });
  return shared;
}

/** SAM 2.1 from the folder of weights. It never downloads. */
export function openOutliner(options: OpenOptions = {}): Promise<Outliner> {
  return open("outliner", loadOutliner, options);
}

async function open<Network>(
  name: NetworkName,
  load: (file: Uint8Array, options: NetworkOptions) => Promise<Network>,
  options: OpenOptions,
): Promise<Network> {
  const file = WEIGHTS[name];
  const path = findWeights(file, options);
  if (!path) {
    throw new InputError("missing-weights", {
      at: { file: modelsFolder(options) },
      problem: `the weights of ${file.title} are not in this folder`,
      remedy: `Run \`thermologit weights\`, or save ${weightsUrl(file)} there, or give the folder that has them as \`models\`.`,
    });
  }
  try {
    return await load(await readFile(path), { ...options, runtime: options.runtime ?? nativeRuntime() });
  } catch (error) {
    if (errorCode(error) !== "wrong-weights") throw explainFileError(error, path);
    throw new InputError("wrong-weights", {
      at: { file: path },
      problem: (error as InputError).problem,
      remedy: "Delete the file, and download it again.",
    });
  }
}

/** `onnxruntime-node`, if the user has installed it beside this package. At 294 MB it is no dependency. */
function nativeRuntime(): OnnxRuntime | undefined {
  const require = createRequire(import.meta.url);
  try {
    require.resolve("onnxruntime-node");
  } catch {
    return undefined;
  }
  return require("onnxruntime-node");
}
