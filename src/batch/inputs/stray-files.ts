import { extname } from "node:path";
import { hasKnownSignature, THERMAL_EXTENSIONS } from "../../thermal/formats/index.js";
import { readHead } from "../file-pieces.js";
import { VIDEO_EXTENSIONS } from "../video/index.js";

const EXTENSIONS = [...THERMAL_EXTENSIONS, ...VIDEO_EXTENSIONS];
const TEXT = /\.(csv|tsv|txt|dat|asc)$/i;
const NEVER_IMAGE =
  /\.(json|geojson|html?|xml|xmp|md|log|ini|db|pdf|docx?|pptx?|zip|roi|ya?ml|py|r|m|js|sh|svg)$/i;

/**
 * Whether a file found in a folder is meant as an image. One with an image's extension always is, so that a
 * broken one is reported. Text is if it has rows of numbers, which tells an exported matrix from notes.
 */
export function isMeantAsImage(path: string): boolean {
  if (EXTENSIONS.includes(extname(path).toLowerCase()) && !TEXT.test(path)) return true;
  if (NEVER_IMAGE.test(path)) return false;
  try {
    const head = readHead(path);
    return head.length === 0 ? /\.csv$/i.test(path) : hasKnownSignature(head) || hasRowsOfNumbers(head);
  } catch {
    // Reading it as an image will say what is wrong.
    return true;
  }
}

function hasRowsOfNumbers(head: Buffer): boolean {
  // Without its zero bytes, UTF-16 has the digits of ASCII.
  const lines = head
    .toString("latin1")
    .replaceAll("\0", "")
    .split(/[\r\n]+/);
  let numbers = 0;
  for (const line of lines) {
    const count = line.match(/\d+(\.\d+)?/g)?.length ?? 0;
    if (count < 3 || /[a-z]{2}|\d[-/:]\d/i.test(line.replace(/nan/gi, ""))) continue;
    numbers += count;
    if (numbers >= 9) return true;
  }
  return false;
}
