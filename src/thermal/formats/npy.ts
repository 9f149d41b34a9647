import { NPY_MAGIC, type NpyArray, openNpy, SAVE_ARRAY } from "../../io/codecs/npy.js";
import { checkFrameCount, checkGrid, unsupported } from "../../io/faults.js";
import { hasMagic } from "../../io/fields.js";
import type { Contents, Format } from "../format.js";
import { numberContents } from "../number-grid.js";
import { rasterContents } from "../raster-contents.js";
import type { ReadOptions } from "../read-options.js";

export const npy: Format = {
  name: "npy",
  description: "a NumPy array",
  extensions: [".npy"],
  recognises: (head) => hasMagic(head, NPY_MAGIC),
  async open(file, options) {
    const array = await openNpy(file);
    if (!array) throw unsupported("this NumPy array does not hold plain numbers", SAVE_ARRAY);
    return arrayContents([array], options);
  },
};

/** The frames of some arrays of one shape and type, one array after another. */
export async function arrayContents(arrays: readonly NpyArray[], options: ReadOptions): Promise<Contents> {
  const { shape, type } = arrays[0];
  const last = shape[shape.length - 1];
  const channels =
    shape.length > 2 && (last === 1 || (type === "u1" && (last === 3 || last === 4))) ? last : 0;
  const axes = channels ? shape.slice(0, -1) : shape;
  const [height, width] = axes.slice(-2);
  const stacked = axes.slice(0, -2).filter((length) => length !== 1);
  // A stack of frames that are 4 pixels wide is sooner a picture with its channels last.
  if (axes.length < 2 || stacked.length > 1 || stacked[0] === 0 || (stacked[0] > 16 && width <= 4)) {
    throw unsupported(`an array of shape (${shape.join(", ")}) is no image`, SAVE_ARRAY);
  }
  checkGrid(width, height);
  const each = stacked[0] ?? 1;
  const frames = each * arrays.length;
  checkFrameCount(frames);
  const length = width * height * (channels || 1);
  const numbers = (index: number) => arrays[Math.floor(index / each)].read((index % each) * length, length);
  if (channels <= 1) {
    const first = await numbers(0);
    return numberContents({ width, height, frames, decimals: type[0] === "f", first, numbers }, options);
  }
  const raster = async (index: number) => ({
    width,
    height,
    channels,
    depth: 8,
    samples: new Uint8Array(await numbers(index)),
  });
  return rasterContents({ width, height, frames, first: await raster(0), raster }, options);
}
