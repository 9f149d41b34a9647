import { cutShort } from "../faults.js";
import { hasMagic, joinBytes } from "../fields.js";

export interface Segment {
  readonly marker: number;
  readonly payload: Uint8Array;
}

export interface JpegLayout {
  /** The whole file. */
  readonly bytes: Uint8Array;
  readonly segments: readonly Segment[];
  /** The offset just past the end-of-image marker, where some cameras keep their temperatures. Absent if cut. */
  readonly end?: number;
}

export const APP = 0xe0;
const [END_OF_IMAGE, START_OF_SCAN] = [0xd9, 0xda];
const MOST_SEGMENTS = 20_000;

export function isJpeg(bytes: Uint8Array, at = 0): boolean {
  return hasMagic(bytes, "\xff\xd8\xff", at);
}

/** Walks the JPEG that starts at `start`, as far as it goes, without decoding it. */
export function jpegLayout(bytes: Uint8Array, start = 0): JpegLayout {
  const segments: Segment[] = [];
  for (let at = bytes.indexOf(0xff, start + 2); at >= 0; at = bytes.indexOf(0xff, at)) {
    const marker = bytes[at + 1] ?? 0;
    if (marker === END_OF_IMAGE) return { bytes, segments, end: at + 2 };
    if (marker < 0xc0 || marker === 0xff || (marker >= 0xd0 && marker <= 0xd8)) {
      // Compressed data, padding or a restart marker: none has a length.
      at++;
    } else {
      const length = (bytes[at + 2] << 8) | bytes[at + 3];
      if (length < 2 || segments.length === MOST_SEGMENTS) break;
      segments.push({ marker, payload: bytes.subarray(at + 4, at + 2 + length) });
      at += 2 + length;
    }
  }
  return { bytes, segments };
}

/** For the format that has recognised the file, so that the message says what the file is. */
export function checkComplete({ end }: JpegLayout): void {
  if (end === undefined) throw cutShort();
}

export function payloadsOf({ segments }: JpegLayout, marker: number, magic = ""): Uint8Array[] {
  return segments
    .filter((each) => each.marker === marker && hasMagic(each.payload, magic))
    .map(({ payload }) => payload);
}

/** A block that is too long for one segment is cut into several. */
export function joinedPayloads(layout: JpegLayout, marker: number): Uint8Array {
  return joinBytes(payloadsOf(layout, marker));
}

/** Whether the file reaches its picture, and so has all the segments that come before that. */
export function hasScan(layout: JpegLayout): boolean {
  return payloadsOf(layout, START_OF_SCAN).length > 0;
}
