import { toByteSource } from "../../io/byte-source.js";
import { type NpyArray, openNpy, SAVE_ARRAY } from "../../io/codecs/npy.js";
import { checkByteCount, decoding, unsupported } from "../../io/faults.js";
import { hasMagic } from "../../io/fields.js";
import type { Format } from "../format.js";
import { arrayContents } from "./npy.js";

const MOST_MEMBERS = 65_535;

interface Member extends NpyArray {
  readonly name: string;
}

/** A zip of npy files. A workbook is a zip too, and is passed on. */
export const npz: Format = {
  name: "npz",
  description: "a zip file (npz or xlsx)",
  extensions: [".npz"],
  recognises: (head) => hasMagic(head, "PK\x03\x04"),
  async open(file, options) {
    const { names, arrays } = await unzipArrays(await file.whole());
    if (names.includes("xl/workbook.xml")) return undefined;
    if (names.some((name) => name.startsWith("Images/Main/"))) {
      throw unsupported(
        "this seems to be a Fluke IS2 image, which cannot be read",
        "Export it from SmartView as text.",
      );
    }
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

async function unzipArrays(bytes: Uint8Array) {
  const { unzipSync } = await import("fflate");
  const names: string[] = [];
  let unpacked = 0;
  const filter = ({ name, originalSize, size }: { name: string; originalSize: number; size: number }) => {
    if (names.push(name) > MOST_MEMBERS) throw new RangeError("The directory does not end.");
    if (!name.endsWith(".npy")) return false;
    unpacked += Math.max(size, originalSize);
    checkByteCount(unpacked);
    return true;
  };
  return { names, arrays: decoding(() => unzipSync(bytes, { filter })) };
}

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
