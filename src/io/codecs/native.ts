// Frames come by the thousand, so in Node plain pictures go to a native decoder: twice as fast on PNG, and more on BMP.
// Where it is missing or refuses a file, the portable one reads the file or says what is wrong with it.

import { once } from "../../core/once.js";
import type { Raster } from "../raster.js";
import { bmpLayout, PLAIN } from "./bmp-layout.js";
import { pngLayout } from "./png-layout.js";

const loadPng = once(() => import("./png-decoder.js"));
const loadBmp = once(() => import("./bmp.js"));

/** An optional dependency. `getBuiltinModule` hides it from bundlers. */
const loadNative = once(async (): Promise<typeof import("@napi-rs/image")> => {
  return process.getBuiltinModule("node:module").createRequire(import.meta.url)("@napi-rs/image");
});

export async function readPngFrame(bytes: Uint8Array): Promise<Raster> {
  const { width, height, channels, depth, colourChunks } = pngLayout(bytes);
  // The native decoder would expand palettes, transparent colours and packed bits.
  const isPlain = depth >= 8 && colourChunks.length === 0;
  return (
    (isPlain && (await decodeNatively(bytes, { width, height, channels, depth }))) ||
    (await loadPng()).readPng(bytes)
  );
}

export async function readBmpFrame(bytes: Uint8Array): Promise<Raster> {
  const { width, height, depth, packing } = bmpLayout(bytes);
  const isPlain = depth === 24 && packing === PLAIN && bytes.length > 3 * width * height;
  return (
    (isPlain && (await decodeNatively(bytes, { width, height, channels: 3, depth: 8 }))) ||
    (await loadBmp()).decodeBmp(bytes)
  );
}

async function decodeNatively(
  file: Uint8Array,
  layout: Omit<Raster, "samples">,
): Promise<Raster | undefined> {
  try {
    const { Transformer } = await loadNative();
    // Its memory is freed only between turns of the event loop, which a caller's loop may never allow.
    await new Promise((resume) => setImmediate(resume));
    const { buffer, byteOffset, length } = new Transformer(file).rawPixelsSync();
    const samples =
      layout.depth === 16
        ? new Uint16Array(buffer, byteOffset, length / 2)
        : new Uint8Array(buffer, byteOffset, length);
    return samples.length === layout.width * layout.height * layout.channels
      ? { ...layout, samples }
      : undefined;
  } catch {
    return undefined;
  }
}
