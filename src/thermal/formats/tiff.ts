import { once } from "../../core/once.js";
import { undecodable } from "../../io/faults.js";
import { hasMagic } from "../../io/fields.js";
import type { Format } from "../format.js";

const loadTiff = once(() => import("../tiff/tiff-contents.js"));

/** Either byte order; `+` marks BigTIFF. */
const MAGICS = ["II*\0", "MM\0*", "II+\0", "MM\0+"];

export const tiff: Format = {
  name: "tiff",
  description: "a TIFF image",
  extensions: [".tif", ".tiff"],
  recognises: (head) => MAGICS.some((magic) => hasMagic(head, magic)),
  async open(file, options) {
    const { tiffContents } = await loadTiff();
    return tiffContents(file, options).catch(undecodable);
  },
};
