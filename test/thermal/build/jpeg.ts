import { join, pack } from "./bytes.js";

/** 8 × 8 pixels of grey 100, from ImageMagick 6: convert -size 8x8 "xc:gray(100)" -strip -quality 90. */
export const GREY_JPEG = Buffer.from(
  "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAMCAgMCAgMDAwMEAwMEBQgFBQQEBQoHBwYIDAoMDAsKCwsNDhIQDQ4RDgsLEBYQERMUFRUVDA8XGBYUGBIUFRT/wAALCAAIAAgBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAB//EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8ANH//2Q==",
  "base64",
);

export function segment(marker, payload) {
  return join(Uint8Array.of(0xff, marker), pack("UInt16", [payload.length + 2], "BE"), payload);
}

export function jpegWith(...segments) {
  return join(GREY_JPEG.subarray(0, 2), ...segments, GREY_JPEG.subarray(2));
}

export function pieces(bytes, size = 65_000) {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    bytes.subarray(i * size, (i + 1) * size),
  );
}

/** EXIF with a make, a model, a time, and the position 12° 30′ S, 45° 15′ E, 7.5 m below the sea. */
export function exif(make, model) {
  const entry = (tag, type, count, value) =>
    join(pack("UInt16", [tag, type]), pack("UInt32", [count, value]));
  const directory = (...entries) => join(pack("UInt16", [entries.length]), ...entries, "\0\0\0\0");
  const [exifAt, gpsAt, textAt] = [62, 80, 158];
  const tiff = join(
    "II*\0\x08\0\0\0",
    directory(
      entry(0x10f, 2, 16, textAt),
      entry(0x110, 2, 16, textAt + 16),
      entry(0x8769, 4, 1, exifAt),
      entry(0x8825, 4, 1, gpsAt),
    ),
    directory(entry(0x9003, 2, 20, textAt + 32)),
    directory(
      entry(1, 2, 2, 83),
      entry(2, 5, 3, textAt + 52),
      entry(3, 2, 2, 69),
      entry(4, 5, 3, textAt + 76),
      entry(5, 1, 1, 1),
      entry(6, 5, 1, textAt + 100),
    ),
    make.padEnd(16, "\0"),
    model.padEnd(16, "\0"),
    "2024:04:08 16:37:18\0",
    pack("UInt32", [12, 1, 30, 1, 0, 1, 45, 1, 15, 1, 0, 1, 15, 2]),
  );
  return segment(0xe1, join("Exif\0\0", tiff));
}
