import { InputError } from "../../core/input-error.js";
import { hasMagic } from "../fields.js";
import { decodeText } from "../text.js";
import { checkTableSize, type Sheet } from "./sheets.js";

/** A file's bytes, or its text. */
export type TableContents = Uint8Array | ArrayBuffer | string;

const SAMPLE_LENGTH = 65_536;

/** The text of a file, gzipped or not, or the sheets of an xlsx workbook. The content decides, not the name. */
export async function unpack(input: TableContents, file?: string, sheet?: string): Promise<string | Sheet[]> {
  const content = await unwrap(input, file, sheet);
  return Array.isArray(content) ? content : checkedText(decodeText(content), file);
}

/**
 * As `unpack`, but text comes as bytes in UTF-8 or Windows-1252, with a line feed between lines. Most files are that
 * already, and a large table is read sooner without making a string of it.
 */
export async function unpackLines(
  input: TableContents,
  file?: string,
  sheet?: string,
): Promise<Uint8Array | Sheet[]> {
  const content = await unwrap(input, file, sheet);
  if (Array.isArray(content)) return content;
  const isPlain =
    typeof content !== "string" &&
    !content
      .subarray(0, SAMPLE_LENGTH)
      .some((byte, i) => byte === 0 || (byte === 0x0d && content[i + 1] !== 0x0a));
  return isPlain ? content : new TextEncoder().encode(checkedText(decodeText(content), file));
}

async function unwrap(
  input: TableContents,
  file?: string,
  sheet?: string,
): Promise<string | Uint8Array | Sheet[]> {
  if (typeof input === "string") return input;
  const stored = input instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (!ArrayBuffer.isView(stored)) throw notContents("neither bytes nor text");
  const bytes = hasMagic(stored, "\x1f\x8b") ? await gunzip(stored, file) : stored;
  checkTableSize(bytes.length, file);
  if (hasMagic(bytes, "PK\x03\x04"))
    return (await import("./workbook.js")).readSheets(bytes, { name: file, sheet });
  if (hasMagic(bytes, "\xd0\xcf\x11\xe0")) {
    throw new InputError("unsupported-format", {
      at: { file },
      problem: "this is an old .xls workbook, or one with a password",
      remedy: "Save it as .xlsx without a password, or as CSV.",
    });
  }
  return bytes;
}

export function notContents(given: string): InputError {
  return new InputError("not-contents", {
    problem: `the table was given as ${given}`,
    remedy: "Pass the file's contents, such as readFileSync(path) or await file.arrayBuffer().",
  });
}

function checkedText(text: string, file: string | undefined): string {
  const start = text.slice(0, SAMPLE_LENGTH);
  if (start.includes("\0")) {
    throw new InputError("not-text", {
      at: { file },
      problem: "this is not text, or it is UTF-16 without a byte-order mark",
      remedy: "Save the table as CSV in UTF-8, or as .xlsx.",
    });
  }
  // Excel for Mac ends lines with a bare carriage return.
  return /\r[^\n]/.test(start) ? text.replace(/\r*\n|\r/g, "\n") : text;
}

async function gunzip(bytes: Uint8Array, file: string | undefined): Promise<Uint8Array> {
  const { Gunzip } = await import("fflate");
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  let length = 0;
  const stream = new Gunzip((piece) => {
    length += piece.length;
    checkTableSize(length, file);
    pieces.push(piece);
  });
  try {
    const step = 65_536;
    for (let at = 0; at < bytes.length; at += step) {
      stream.push(bytes.subarray(at, at + step), at + step >= bytes.length);
    }
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError("damaged-file", {
      at: { file },
      problem: "the gzip data is damaged or cut short",
      remedy: "Copy or download the file again.",
      cause,
    });
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}
