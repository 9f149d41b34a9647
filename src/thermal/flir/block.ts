import { cutShort, damaged } from "../../io/faults.js";
import { type Fields, fieldsOf, hasMagic } from "../../io/fields.js";

/** FLIR's container, FFF: a header, a directory and records. A JPEG wraps one block; a video is a row of them. */
export const BLOCK_MAGIC = "FFF\0";
export const RECORD = { counts: 0x01, photo: 0x0e, calibration: 0x20, gps: 0x2b } as const;

/** A record's length includes padding, which a file may lack at its very end. */
export const PADDING_BYTES = 4;

const ENTRY_BYTES = 32;
const MOST_ENTRIES = 4096;

export interface Entry {
  readonly type: number;
  readonly subtype: number;
  /** From the start of the block. */
  readonly offset: number;
  readonly length: number;
}

export interface DirectoryPlace {
  readonly offset: number;
  readonly length: number;
  readonly littleEndian: boolean;
}

/** Undefined if the bytes are no block header. Its byte order is the one in which the version is 100 to 199. */
export function findDirectory(header: Uint8Array): DirectoryPlace | undefined {
  if (!hasMagic(header, BLOCK_MAGIC) || header.length < 32) return undefined;
  const fields = fieldsOf(header, header[0x14] !== 0);
  const [version, offset, entries] = [fields.u32(0x14), fields.u32(0x18), fields.u32(0x1c)];
  if (version < 100 || version > 199 || offset < 32 || entries > MOST_ENTRIES) return undefined;
  return { offset, length: entries * ENTRY_BYTES, littleEndian: fields.littleEndian };
}

export function readEntries(directory: Uint8Array, { length, littleEndian }: DirectoryPlace): Entry[] {
  const fields = fieldsOf(directory, littleEndian);
  const entries: Entry[] = [];
  for (let at = 0; at < length; at += ENTRY_BYTES) {
    const type = fields.u16(at);
    if (type === 0) continue;
    entries.push({
      type,
      subtype: fields.u16(at + 2),
      offset: fields.u32(at + 12),
      length: fields.u32(at + 16),
    });
  }
  return entries;
}

export interface BlockRecord extends Fields {
  readonly subtype: number;
}

/** Gives the function that finds a block's record of some type. */
export function recordsOf(block: Uint8Array): (type: number) => BlockRecord | undefined {
  const place = findDirectory(block);
  if (!place) throw damaged("the header of its thermal data is damaged");
  const entries = readEntries(block.subarray(place.offset), place);
  return (type) => {
    const entry = entries.find((candidate) => candidate.type === type);
    if (!entry) return undefined;
    if (entry.offset + entry.length > block.length + PADDING_BYTES) throw cutShort();
    const bytes = block.subarray(entry.offset, entry.offset + entry.length);
    // A record has a byte order of its own, in which its first number is small.
    return { ...fieldsOf(bytes, bytes[0] !== 0 || bytes[1] === 0), subtype: entry.subtype };
  };
}
