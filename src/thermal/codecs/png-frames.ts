import { once } from "../once.js";
import type { Raster } from "../pictures/raster.js";
import { pngLayout } from "./png-layout.js";

const loadPortable = once(() => import("./png-decoder.js"));

/** An optional dependency, for Node alone. `getBuiltinModule` hides it from bundlers. */
const loadNative = once(async (): Promise<typeof import("@napi-rs/image")> => {
  return process.getBuiltinModule("node:module").createRequire(import.meta.url)("@napi-rs/image");
});

/** As `readPng`, and in Node about twice as fast: frames come by the thousand. */
export async function readPngFrame(bytes: Uint8Array): Promise<Raster> {
  const { width, height, channels, depth, colourChunks } = pngLayout(bytes);
  // The native decoder would expand palettes, transparent colours and packed bits.
  const isPlain = depth >= 8 && colourChunks.length === 0;
  // Where it is missing or refuses the file, the portable one reads the file or says what is wrong with it.
  const samples = isPlain && (await decodeNatively(bytes, depth).catch(() => undefined));
  return samples ? { width, height, channels, depth, samples } : (await loadPortable()).readPng(bytes);
}

async function decodeNatively(png: Uint8Array, depth: number): Promise<Raster["samples"]> {
  const { Transformer } = await loadNative();
  // Its memory is freed only between turns of the event loop, which a caller's loop may never allow.
  await new Promise((resume) => setImmediate(resume));
  const { buffer, byteOffset, length } = new Transformer(png).rawPixelsSync();
  return depth === 16
    ? new Uint16Array(buffer, byteOffset, length / 2)
    : new Uint8Array(buffer, byteOffset, length);
}
