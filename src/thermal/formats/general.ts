// Formats that no camera owns. Their readers are loaded when the first such file is met.
import { once } from "../../core/once.js";
import { decodeBmp } from "../../io/codecs/bmp.js";
import { checkComplete, isJpeg } from "../../io/codecs/jpeg-segments.js";
import { pngChunks, readPng } from "../../io/codecs/png-decoder.js";
import { hasMagic } from "../../io/fields.js";
import { exifOrientation, jpegProvenance } from "../exif.js";
import type { Format } from "../format.js";
import { rasterContents, singleRaster } from "../raster-contents.js";
import { lookalike, unreadBlockWarning } from "../unknown-file.js";

const loadJpeg = once(() => import("../../io/codecs/jpeg.js"));
const loadTiff = once(() => import("../tiff/tiff-contents.js"));
const loadMatrix = once(() => import("../matrix/matrix-contents.js"));

const BMP_HEADER_SIZES = [40, 52, 56, 108, 124];
/** Either byte order; `+` marks BigTIFF. */
const TIFF_MAGICS = ["II*\0", "MM\0*", "II+\0", "MM\0+"];
/** UTF-16 in either byte order, gzip and zip. */
const TEXT_WRAPPERS = ["\xff\xfe", "\xfe\xff", "\x1f\x8b", "PK\x03\x04"];

/** Any JPEG that no camera's format has claimed. */
export const jpeg: Format = {
  name: "jpeg",
  description: "a JPEG image",
  extensions: [".jpg", ".jpeg"],
  recognises: isJpeg,
  async open(file, options) {
    const layout = await file.jpeg();
    checkComplete(layout);
    const contents = rasterContents(singleRaster(await (await loadJpeg()).decodeJpeg(layout)), options);
    const warnings = [unreadBlockWarning(layout) ?? [], contents.warnings ?? []].flat();
    return { ...contents, ...(await jpegProvenance(layout)), warnings };
  },
};

export const bmp: Format = {
  name: "bmp",
  description: "a BMP picture",
  extensions: [".bmp"],
  recognises: (head) =>
    hasMagic(head, "BM") && BMP_HEADER_SIZES.includes(head[14]) && hasMagic(head, "\0\0\0", 15),
  open: async (file, options) => rasterContents(singleRaster(decodeBmp(await file.whole())), options),
};

export const png: Format = {
  name: "png",
  description: "a PNG image",
  extensions: [".png"],
  recognises: (head) => hasMagic(head, "\x89PNG"),
  async open(file, options) {
    const bytes = await file.whole();
    const contents = rasterContents(singleRaster(readPng(bytes)), options);
    return { ...contents, orientation: exifOrientation(pngChunks(bytes, "eXIf")[0]) };
  },
};

export const tiff: Format = {
  name: "tiff",
  description: "a TIFF image",
  extensions: [".tif", ".tiff"],
  recognises: (head) => TIFF_MAGICS.some((magic) => hasMagic(head, magic)),
  open: async (file, options) => (await loadTiff()).tiffContents(file, options),
};

/** Temperatures as cells of text or of a workbook. Text has no signature, so this format comes last. */
export const matrix: Format = {
  name: "matrix",
  description: "a matrix of temperatures",
  extensions: [".csv", ".tsv", ".txt", ".asc", ".dat", ".xlsx"],
  recognises: (head) =>
    TEXT_WRAPPERS.some((magic) => hasMagic(head, magic)) ||
    (head.length > 0 && head.every((byte) => byte >= 9) && !lookalike(head)),
  open: async (file, options) => (await loadMatrix()).matrixContents(await file.whole(), options),
};
