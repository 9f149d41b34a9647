import { once } from "../../core/once.js";
import { hasMagic } from "../../io/fields.js";
import type { Format } from "../format.js";
import { lookalike } from "../unknown-file.js";

const loadMatrix = once(() => import("../matrix/matrix-contents.js"));

/** UTF-16 in either byte order, gzip and zip. */
const WRAPPERS = ["\xff\xfe", "\xfe\xff", "\x1f\x8b", "PK\x03\x04"];

/** Temperatures as cells of text or of a workbook. Text has no signature, so this format comes last. */
export const matrix: Format = {
  name: "matrix",
  description: "a matrix of temperatures",
  extensions: [".csv", ".tsv", ".txt", ".asc", ".dat", ".xlsx"],
  recognises: (head) => WRAPPERS.some((magic) => hasMagic(head, magic)) || (isText(head) && !lookalike(head)),
  async open(file, options) {
    const { matrixContents } = await loadMatrix();
    return matrixContents(await file.whole(), options);
  },
};

function isText(head: Uint8Array): boolean {
  return head.length > 0 && head.every((byte) => byte >= 9);
}
