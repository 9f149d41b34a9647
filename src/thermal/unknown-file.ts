import { InputError } from "../core/input-error.js";
import { APP, isJpeg, type JpegLayout, jpegLayout } from "../io/codecs/jpeg-segments.js";
import { hasMagic } from "../io/fields.js";

const EXPORT = "Export its temperatures from the camera's software as CSV or as a float TIFF.";
const RESAVE = "Use the camera's original file, or save this one as PNG.";
const VIDEO = "Open it by its path with the command, which reads video through FFmpeg.";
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
  ["ftyp", 4, "an MP4 or QuickTime video", VIDEO],
  ["AVI ", 8, "an AVI video", VIDEO],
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
  const problem = /\.is2$/i.test(file ?? "")
    ? "this seems to be the older kind of Fluke IS2, which cannot be read"
    : "this is binary data, and no thermal format or picture that is known here";
  return lookalike(head, file) ?? new InputError("unknown-format", { at: { file }, problem, remedy: EXPORT });
}

/** The counts of 80 × 60 pixels take a little more. */
const LEAST_SENSOR_BYTES = 8000;
/** How the large segments of ordinary photos start, from EXIF and XMP to colour profiles and signatures. */
const ORDINARY_SEGMENTS = [
  "Exif",
  "http:",
  "ICC_",
  "MPF",
  "FPXR",
  "JFXX",
  "Photoshop",
  "Adobe",
  "JP",
  "PADDING",
  "FLIR",
];

/** A warning for a JPEG that carries more than its picture, in a form that no format here has recognised. */
export function unreadBlockWarning({ bytes, segments, end = bytes.length }: JpegLayout): string | undefined {
  let restAt = end;
  // Previews and second views follow as whole JPEGs.
  while (isJpeg(bytes, restAt)) restAt = jpegLayout(bytes, restAt).end ?? bytes.length;
  const rest = bytes.subarray(restAt);
  if (hasMagic(rest, "HDRI") || new TextDecoder().decode(rest.subarray(-64)).includes("RADIOMETRICIMAGE"))
    return `This seems to be a HIKMICRO file with sensor data that are not read, so only its picture is. Export its temperatures from HIKMICRO Analyzer as CSV.`;
  const unknown = segments
    .filter(
      ({ marker, payload }) => marker >= APP && !ORDINARY_SEGMENTS.some((magic) => hasMagic(payload, magic)),
    )
    .map(({ payload }) => payload)
    // A phone's moving photo ends in a video.
    .concat(hasMagic(rest, "ftyp", 4) ? [] : [rest])
    .filter((block) => block.some((byte) => byte !== 0 && byte !== 0xff));
  if (unknown.reduce((total, { length }) => total + length, 0) < LEAST_SENSOR_BYTES) return undefined;
  return `This JPEG seems to hold sensor data that are not read, so only its picture is. ${EXPORT}`;
}
