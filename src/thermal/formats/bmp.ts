import { readBmpFrame } from "../../io/codecs/native.js";
import { hasMagic } from "../../io/fields.js";
import type { Format } from "../format.js";

import { pictureContents } from "../pictures/picture-contents.js";

const HEADER_SIZES = [40, 52, 56, 108, 124];

export const bmp: Format = {
  name: "bmp",
  description: "a BMP picture",
  extensions: [".bmp"],
  recognises: (head) =>
    hasMagic(head, "BM") && HEADER_SIZES.includes(head[14]) && hasMagic(head, "\0\0\0", 15),
  async open(file, options) {
    return pictureContents(await readBmpFrame(await file.whole()), options);
  },
};
