import { decodeBmp, isBmp } from "../codecs/bmp.js";
import type { Format } from "../format.js";
import { pictureContents } from "../pictures/picture-contents.js";

export const bmp: Format = {
  name: "bmp",
  description: "a BMP picture",
  extensions: [".bmp"],
  recognises: isBmp,
  open: async (file, options) => pictureContents(decodeBmp(await file.whole()), options),
};
