// Formats that no camera owns. Their readers are loaded when the first such file is met.
import { once } from "../../core/once.js";
import { decodeBmp } from "../../io/codecs/bmp.js";
import { checkComplete, isJpeg, jpegLayout } from "../../io/codecs/jpeg-segments.js";
import { readPng } from "../../io/codecs/png-decoder.js";
import { undecodable } from "../../io/faults.js";
import { hasMagic } from "../../io/fields.js";
import { jpegProvenance } from "../exif.js";
import type { Format } from "../format.js";
import { numberContents } from "../number-grid.js";
import { pictureContents } from "../pictures/picture-contents.js";
import { lookalike } from "../unknown-file.js";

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
    const layout = jpegLayout(await file.whole());
    checkComplete(layout);
    const raster = await (await loadJpeg()).decodeJpeg(layout);
    return { ...pictureContents(raster, options), ...(await jpegProvenance(layout)) };
  },
};

export const bmp: Format = {
  name: "bmp",
  description: "a BMP picture",
  extensions: [".bmp"],
  recognises: (head) =>
    hasMagic(head, "BM") && BMP_HEADER_SIZES.includes(head[14]) && hasMagic(head, "\0\0\0", 15),
  open: async (file, options) => pictureContents(decodeBmp(await file.whole()), options),
};

/** 16-bit grey holds a sensor's integers. Anything else is a picture. */
export const png: Format = {
  name: "png",
  description: "a PNG image",
  extensions: [".png"],
  recognises: (head) => hasMagic(head, "\x89PNG"),
  async open(file, options) {
    const raster = readPng(await file.whole());
    const { width, height, channels, depth, samples } = raster;
    if (depth < 16 || channels > 1) return pictureContents(raster, options);
    return numberContents({ width, height, frames: 1, decimals: false, numbers: () => samples }, options);
  },
};

export const tiff: Format = {
  name: "tiff",
  description: "a TIFF image",
  extensions: [".tif", ".tiff"],
  recognises: (head) => TIFF_MAGICS.some((magic) => hasMagic(head, magic)),
  open: async (file, options) => (await loadTiff()).tiffContents(file, options).catch(undecodable),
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
