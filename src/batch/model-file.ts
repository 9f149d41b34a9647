import { readFileSync, statSync } from "node:fs";
import { ensureString } from "ensure-string";
import { InputError } from "../core/input-error.js";
import { MOST_MODEL_BYTES, parseSegmenter } from "../segment/model-file.js";
import type { Segmenter } from "../segment/segmenter.js";
import { atFile } from "./file-errors.js";

/** Reads a model. A video that was named by mistake is refused unread. */
export function readModelFile(path: string): Segmenter {
  if (atFile(path, () => statSync(path).size) > MOST_MODEL_BYTES) {
    throw new InputError("model-too-large", {
      at: { file: path },
      problem: `this is not a model, since it is larger than ${MOST_MODEL_BYTES / 2 ** 20} MiB`,
      remedy: "Give the file that `thermologit train` wrote.",
    });
  }
  return parseSegmenter(ensureString(atFile(path, () => readFileSync(path))), path);
}
