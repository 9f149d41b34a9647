import type { ByteSource } from "../byte-source.js";
import { checkByteCount, cutShort, damaged } from "../faults.js";
import { fieldsOf, NUMBER_READERS } from "../fields.js";

// Written here because npyjs refuses big-endian data, ignores Fortran order and needs the whole file at once.

/** An array that stays on disk until a part of it is read. */
export interface NpyArray {
  readonly shape: readonly number[];
  /** NumPy's code without the byte order, such as `f4` or `u2`. */
  readonly type: string;
  /** Whole rows: `count` numbers from the `first`, in C order whatever the file's. */
  read(first: number, count: number): Promise<ArrayLike<number>>;
}

export const NPY_MAGIC = "\x93NUMPY";
export const SAVE_ARRAY = "Save numbers of shape (height, width) or (frames, height, width).";
const LONGEST_HEADER = 4096;

/** Undefined for an array of anything but plain numbers, such as text, truth values or objects. */
export async function openNpy(source: ByteSource): Promise<NpyArray | undefined> {
  const start = fieldsOf(await source.read(0, LONGEST_HEADER));
  const [textAt, textLength] = start.u8(6) === 1 ? [10, start.u16(8)] : [12, start.u32(8)];
  const header = start.text(textAt, textLength);
  const shape = /['"]shape['"]: *\(([\d,L ]*)\)/.exec(header)?.[1].match(/\d+/g)?.map(Number) ?? [];
  if (!header.includes("shape")) throw damaged("its header is damaged");
  const [, order, type] = /['"]descr['"]: *['"]([<>|=])([uif]\d)['"]/.exec(header) ?? [];
  if (!(type in NUMBER_READERS)) return undefined;
  const size = Number(type[1]);
  const total = shape.reduce((product, length) => product * length, 1);
  const dataAt = textAt + textLength;
  if (!(dataAt + size * total <= source.size)) throw cutShort();
  const stored = async (first: number, count: number) => {
    checkByteCount(size * count);
    const bytes = await source.read(dataAt + size * first, size * count);
    return NUMBER_READERS[type](fieldsOf(bytes, order !== ">"), count);
  };
  if (!/['"]fortran_order['"]: *True/.test(header)) return { shape, type, read: stored };
  // In Fortran order every frame is spread over the whole file.
  let all: Promise<ArrayLike<number>> | undefined;
  return {
    shape,
    type,
    async read(first, count) {
      all ??= stored(0, total);
      return fromFortranOrder(await all, shape, first, count);
    },
  };
}

function fromFortranOrder(all: ArrayLike<number>, shape: readonly number[], first: number, count: number) {
  const numbers = new Float64Array(count);
  const columns = shape[shape.length - 1];
  const rows = all.length / columns;
  for (let done = 0; done < count; done += columns) {
    // The row's C index, with its digits (one for each axis but the last) in reverse order.
    let start = 0;
    for (let axis = shape.length - 2, rest = (first + done) / columns; axis >= 0; axis--) {
      start = start * shape[axis] + (rest % shape[axis]);
      rest = Math.floor(rest / shape[axis]);
    }
    for (let column = 0; column < columns; column++) numbers[done + column] = all[start + column * rows];
  }
  return numbers;
}
