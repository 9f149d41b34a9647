import { statSync } from "node:fs";
import { decodeText } from "../io/text.js";
import { checkModelSize, parseSegmenter } from "../segment/model-file.js";
import type { Segmenter } from "../segment/segmenter.js";
import { atFile } from "./files/file-errors.js";
import { readBytes } from "./files/read-file.js";

/** Reads a model. A video that was named by mistake is refused unread. */
export function readModelFile(path: string): Segmenter {
  checkModelSize(
    atFile(path, () => statSync(path).size),
    path,
  );
  return parseSegmenter(decodeText(readBytes(path)), path);
}
