import { InputError } from "../core/input-error.js";
import { hasMagic } from "../io/fields.js";

const EXPORT = "Export its temperatures from the camera's software as CSV or as a float TIFF.";
const RESAVE = "Use the camera's original file, or save this one as PNG.";
const ORIGINAL = "Use the camera's original file.";

const LOOKALIKES: readonly (readonly [magic: string, at: number, kind: string, remedy: string])[] = [
  ["AFF\0", 0, "an AGEMA or early FLIR image", EXPORT],
  ["\x89HDF", 0, "an HDF5 file", "Save its array as .npy."],
  ["MATLAB", 0, "a MATLAB file", "Save its array as CSV or as a float TIFF."],
  ["DICM", 128, "a DICOM image", EXPORT],
  ["GIF8", 0, "a GIF picture", RESAVE],
  ["WEBP", 8, "a WebP picture", RESAVE],
  ["ftyphei", 4, "a HEIC picture", RESAVE],
  ["ftypavif", 4, "an AVIF picture", RESAVE],
  ["ftyp", 4, "an MP4 or QuickTime video", "Use the camera's SEQ or CSQ file, or save the frames as PNG."],
  ["AVI ", 8, "an AVI or RAVI video", EXPORT],
  ["%PDF", 0, "a PDF document", ORIGINAL],
  ["\xd0\xcf\x11\xe0", 0, "an old Office document", "Save it as .xlsx or as CSV."],
  ["version https://git-lfs", 0, "a Git LFS pointer, not the file itself", "Run `git lfs pull`."],
];

/** The error for a file that is of a well-known kind, but not of one that is read here. */
export function lookalike(head: Uint8Array, file?: string): InputError | undefined {
  const match = LOOKALIKES.find(([magic, at]) => hasMagic(head, magic, at));
  if (!match) return undefined;
  const problem = `this seems to be ${match[2]}, which cannot be read`;
  return new InputError("unknown-format", { at: { file }, problem, remedy: match[3] });
}

export function unknownFile(head: Uint8Array, file?: string): InputError {
  if (head.length === 0) {
    return new InputError("empty-file", {
      at: { file },
      problem: "the file is empty",
      remedy: "Copy it again.",
    });
  }
  const problem = "this is binary data, and no thermal format or picture that is known here";
  return lookalike(head, file) ?? new InputError("unknown-format", { at: { file }, problem, remedy: EXPORT });
}
