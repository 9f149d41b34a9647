import type { ByteSource } from "../../io/byte-source.js";
import { checkFrameCount, cutShort, damaged } from "../../io/faults.js";
import { hasMagic } from "../../io/fields.js";
import { BLOCK_MAGIC, findDirectory, PADDING_BYTES, RECORD, readEntries } from "../flir/block.js";
import { flirContents } from "../flir/flir-contents.js";
import type { Format } from "../format.js";

/** Enough for the header and directory of a usual block, so that indexing takes one read a frame. */
const PEEK_BYTES = 1024;
const SEARCH_BYTES = 65_536;

/** FFF, SEQ and CSQ: FLIR blocks end to end. Only their offsets are kept in memory. */
export const flirVideo: Format = {
  name: "flir-seq",
  description: "a FLIR FFF, SEQ or CSQ recording",
  extensions: [".seq", ".csq", ".fff"],
  recognises: (head) => hasMagic(head, BLOCK_MAGIC),
  async open(file) {
    const { starts, faults } = await indexFrames(file);
    if (starts.length === 0) throw damaged("it holds no thermal frame");
    const readBlock = async (index: number) => {
      const block = await measureBlock(file, starts[index]);
      if (!block) throw damaged("the header of its thermal data is damaged or cut short");
      if (starts[index] + block.length > file.size + PADDING_BYTES) throw cutShort();
      return file.read(starts[index], block.length);
    };
    const contents = flirContents(await readBlock(0), readBlock);
    const loss = `The recording is damaged or cut short: ${faults} of its ${starts.length} frames cannot be read.`;
    return {
      ...contents,
      frames: starts.length,
      warnings: [...(contents.warnings ?? []), ...(faults ? [loss] : [])],
    };
  },
};

/** A broken block counts as a frame, which fails when it is read: later frames then keep their numbers. */
async function indexFrames(file: ByteSource): Promise<{ starts: number[]; faults: number }> {
  const starts: number[] = [];
  let faults = 0;
  for (let at = 0; at < file.size; ) {
    const block = await measureBlock(file, at);
    if (block && at + block.length <= file.size + PADDING_BYTES) {
      if (block.hasCounts) starts.push(at);
      at += block.length;
    } else {
      const { next, blank } = await findNextBlock(file, at + 1);
      if (!blank) {
        starts.push(at);
        faults++;
      }
      at = next;
    }
    checkFrameCount(starts.length);
  }
  return { starts, faults };
}

/** A block ends where its last record does. Searching for the next magic would be fooled by pixels. */
async function measureBlock(file: ByteSource, start: number) {
  const peek = await file.read(start, PEEK_BYTES);
  const place = findDirectory(peek);
  if (!place) return undefined;
  const end = place.offset + place.length;
  if (start + end > file.size) return undefined;
  const directory =
    end <= peek.length ? peek.subarray(place.offset) : await file.read(start + place.offset, place.length);
  const entries = readEntries(directory, place);
  return {
    length: entries.reduce((longest, { offset, length }) => Math.max(longest, offset + length), end),
    hasCounts: entries.some(({ type }) => type === RECORD.counts),
  };
}

/** Passes over padding or damage to the next whole header, and says whether all that it passed was zeros. */
async function findNextBlock(file: ByteSource, from: number): Promise<{ next: number; blank: boolean }> {
  let blank = true;
  for (let start = from; start < file.size; start += SEARCH_BYTES) {
    const bytes = await file.read(start, SEARCH_BYTES + 32);
    for (let i = 0; i < Math.min(SEARCH_BYTES, bytes.length); i++) {
      if (hasMagic(bytes, BLOCK_MAGIC, i) && findDirectory(bytes.subarray(i)))
        return { next: start + i, blank };
      blank &&= bytes[i] === 0;
    }
  }
  return { next: file.size, blank };
}
