import createDecoder from "@jsquash/jpeg/codec/dec/mozjpeg_dec.js";
import wasm from "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm";
import { damaged, undecodable } from "../faults.js";
import type { Raster } from "../raster.js";

interface Decoder {
  decode(bytes: Uint8Array, applyOrientation: boolean): ImageData | null;
}

let decoder: Promise<Decoder> | undefined;
let complaint = "";

/** The picture as stored: EXIF orientation is not applied. */
export async function decodeJpeg(bytes: Uint8Array): Promise<Raster> {
  decoder ??= createDecoder({
    wasmBinary: wasm.buffer,
    locateFile: (path: string) => path,
    printErr: (line: string) => {
      complaint = line;
    },
  }) as Promise<Decoder>;
  const ready = await decoder;
  complaint = "";
  try {
    const image = ready.decode(bytes, false);
    // The library paints grey over data that is lost, and only prints a line about it.
    if (!image || /premature|bad .* code|instead of RST/i.test(complaint))
      throw damaged("its picture is damaged");
    const { width, height, data } = image;
    return {
      width,
      height,
      channels: 4,
      depth: 8,
      samples: new Uint8Array(data.buffer, data.byteOffset, data.length),
    };
  } catch (cause) {
    // It leaves by `exit`, without freeing its memory, so the next file gets a new one.
    decoder = undefined;
    return undecodable(cause);
  }
}
