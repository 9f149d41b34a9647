import { once } from "../../core/once.js";
import { checkComplete, isJpeg, jpegLayout, pictureSize } from "../../io/codecs/jpeg-segments.js";
import { checkGrid, cutShort, unsupported } from "../../io/faults.js";
import { jpegProvenance } from "../exif.js";
import type { Format } from "../format.js";
import { pictureContents } from "../pictures/picture-contents.js";

const loadJpeg = once(() => import("../../io/codecs/jpeg.js"));

/** Each block of 8 × 8 pixels takes a bit at least. */
const MOST_PIXELS_A_BYTE = 512;
const CMYK = 4;

/** Any JPEG that no camera's format has claimed. */
export const jpeg: Format = {
  name: "jpeg",
  description: "a JPEG image",
  extensions: [".jpg", ".jpeg"],
  recognises: isJpeg,
  async open(file, options) {
    const bytes = await file.whole();
    const layout = jpegLayout(bytes);
    checkComplete(layout);
    const { width, height, channels } = pictureSize(layout);
    checkGrid(width, height);
    if (channels === CMYK) throw unsupported("this JPEG is in CMYK, which cannot be read", "Save it in RGB.");
    if (width * height > MOST_PIXELS_A_BYTE * bytes.length) throw cutShort();
    const { decodeJpeg } = await loadJpeg();
    return { ...pictureContents(await decodeJpeg(bytes), options), ...(await jpegProvenance(layout)) };
  },
};
