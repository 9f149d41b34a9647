import { toByteSource } from "../../io/byte-source.js";
import { isZip, unzip } from "../../io/codecs/compression.js";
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

interface Member extends NpyArray {
  readonly name: string;
}

/** A zip of npy files. A workbook is a zip too, and is passed on. */
export const npz: Format = {
  name: "npz",
  description: "a zip file (npz or xlsx)",
  extensions: [".npz"],
  recognises: isZip,
  async open(file, options) {
    const { names, members: arrays } = unzip(await file.whole(), (name) => name.endsWith(".npy"));
    if (names.includes("xl/workbook.xml")) return undefined;
    const members: Member[] = [];
    for (const [name, bytes] of Object.entries(arrays)) {
      const array = await openNpy(toByteSource(bytes));
      if (array) members.push({ name: name.slice(0, -".npy".length), ...array });
    }
    if (!names.some((name) => name.endsWith(".npy")))
      throw unsupported("this zip file is neither an npz nor an xlsx file", "Unpack it first.");
    const chosen = chooseImages(members);
    const contents = await arrayContents(chosen, options);
    const note =
      chosen.length < names.length ? [`Its other arrays are left out in favour of "${chosen[0].name}".`] : [];
    return { ...contents, warnings: [...note, ...(contents.warnings ?? [])] };
  },
};

/** The only image, or unnamed ones of a kind as frames, or the one that is named for temperature. */
function chooseImages(members: readonly Member[]): readonly Member[] {
  const images = members.filter(({ shape }) => shape.length >= 2);
  if (images.length === 0) throw unsupported("none of its arrays is an image", SAVE_ARRAY);
  const kindOf = ({ name, shape, type }: Member) => `${name.replace(/\d+$/, "")} ${shape} ${type}`;
  if (images.every((image) => kindOf(image) === kindOf(images[0]))) return images;
  const named = images.filter(({ name }) => /temp|therm|celsius/i.test(name));
  if (named.length === 1) return named;
  const listed = images.slice(0, 5).map(({ name }) => `"${name}"`);
  throw unsupported(
    `it is unclear which array to read: ${listed.join(", ")}`,
    'Save one, or name it "temperature".',
  );
}

/** The frames of some arrays of one shape and type, one array after another. */
async function arrayContents(arrays: readonly NpyArray[], options: ReadOptions): Promise<Contents> {
  const { shape, type } = arrays[0];
  const last = shape[shape.length - 1];
  const channels =
    shape.length > 2 && (last === 1 || (type === "u1" && (last === 3 || last === 4))) ? last : 0;
  const axes = channels ? shape.slice(0, -1) : shape;
  const [height, width] = axes.slice(-2);
  const stacked = axes.slice(0, -2).filter((length) => length !== 1);
  // Frames that are only a few pixels wide are sooner an array with its channels or its frames last.
  const isTurned = stacked[0] > 16 && (width <= 4 || (height > 3 * width && stacked[0] < 2 * height));
  if (axes.length < 2 || stacked.length > 1 || stacked[0] === 0 || isTurned) {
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
