import { readPngFrame } from "../../io/codecs/native.js";
import { hasMagic } from "../../io/fields.js";
import type { Format } from "../format.js";
import { numberContents } from "../number-grid.js";

import { pictureContents } from "../pictures/picture-contents.js";

/** 16-bit grey holds a sensor's integers. Anything else is a picture. */
export const png: Format = {
  name: "png",
  description: "a PNG image",
  extensions: [".png"],
  recognises: (head) => hasMagic(head, "\x89PNG"),
  async open(file, options) {
    const raster = await readPngFrame(await file.whole());
    const { width, height, channels, depth, samples } = raster;
    if (depth < 16 || channels > 1) return pictureContents(raster, options);
    return numberContents({ width, height, frames: 1, decimals: false, numbers: () => samples }, options);
  },
};
