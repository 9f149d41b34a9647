import type { Frame } from "../frame.js";

const [ZERO, POINT, MINUS, COMMA, LINE_FEED] = Array.from("0.-,\n", (letter) => letter.charCodeAt(0));
const PIECE_BYTES = 2 ** 18;
/** More than any number takes, with what follows it. */
const LONGEST_CELL = 32;

/**
 * A frame as comma-separated rows of ASCII, in pieces. Degrees get three decimals, as in FLIR's exports; a missing
 * pixel is `NaN`. Digits are written straight to bytes, since a string for each pixel is several times as slow.
 */
export function* formatMatrix({ width, values, unit }: Frame): Generator<Uint8Array> {
  const write = unit === "celsius" ? writeDegrees : writeLevel;
  for (let pixel = 0; pixel < values.length; ) {
    const bytes = new Uint8Array(PIECE_BYTES + LONGEST_CELL);
    let at = 0;
    while (pixel < values.length && at < PIECE_BYTES) {
      at = write(bytes, at, values[pixel++]);
      bytes[at++] = pixel % width === 0 ? LINE_FEED : COMMA;
    }
    yield bytes.subarray(0, at);
  }
}

// Each of these writes from `at`, and returns where it ended.

function writeDegrees(bytes: Uint8Array, at: number, value: number): number {
  const thousandths = Math.floor(1000 * Math.abs(value) + 0.5);
  if (!(thousandths < 2 ** 31)) return writeText(bytes, at, String(value));
  if (value < 0 && thousandths > 0) bytes[at++] = MINUS;
  const point = writeDigits(bytes, at, (thousandths / 1000) | 0);
  // The fraction's leading 1 keeps its zeros, and makes way for the point.
  const end = writeDigits(bytes, point, 1000 + ((thousandths | 0) % 1000));
  bytes[point] = POINT;
  return end;
}

function writeLevel(bytes: Uint8Array, at: number, value: number): number {
  if (value >= 0 && value === (value | 0)) return writeDigits(bytes, at, value | 0);
  return writeText(bytes, at, String(Number.isInteger(value) ? value : Number(value.toPrecision(7))));
}

function writeDigits(bytes: Uint8Array, at: number, whole: number): number {
  let end = at + 1;
  for (let power = 10; power <= whole; power *= 10) end++;
  for (let i = end - 1, rest = whole; i >= at; i--, rest = (rest / 10) | 0) bytes[i] = ZERO + (rest % 10);
  return end;
}

function writeText(bytes: Uint8Array, at: number, text: string): number {
  for (let i = 0; i < text.length; i++) bytes[at + i] = text.charCodeAt(i);
  return at + text.length;
}
