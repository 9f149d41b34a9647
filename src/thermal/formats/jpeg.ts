import { jpegProvenance } from "../codecs/exif.js";
import { checkComplete, isJpeg, jpegLayout, pictureSize } from "../codecs/jpeg-segments.js";
import { checkGrid } from "../faults.js";
import type { Format } from "../format.js";
import { once } from "../once.js";
import { pictureContents } from "../pictures/picture-contents.js";

const loadJpeg = once(() => import("../codecs/jpeg.js"));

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
    const { width, height } = pictureSize(layout);
    checkGrid(width, height);
    const { decodeJpeg } = await loadJpeg();
    return { ...pictureContents(await decodeJpeg(bytes), options), ...(await jpegProvenance(layout)) };
  },
};
