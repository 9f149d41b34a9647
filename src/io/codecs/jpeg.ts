import createDecoder from "@jsquash/jpeg/codec/dec/mozjpeg_dec.js";
import wasm from "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm";
import { checkGrid, cutShort, damaged, undecodable, unsupported } from "../faults.js";
import { fieldsOf } from "../fields.js";
import type { Raster } from "../raster.js";
import type { JpegLayout } from "./jpeg-segments.js";

interface Decoder {
  decode(bytes: Uint8Array, applyOrientation: boolean): ImageData | null;
}

/** Each block of 8 × 8 pixels takes a bit at least. */
const MOST_PIXELS_A_BYTE = 512;
const CMYK = 4;

let decoder: Promise<Decoder> | undefined;
let complaint = "";

/** The picture as stored: EXIF orientation is not applied. */
export async function decodeJpeg(layout: JpegLayout): Promise<Raster> {
  checkSize(layout);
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
    const image = ready.decode(layout.bytes, false);
    // The library paints grey over data that is lost, and only prints a line about it.
    if (!image || /premature|bad .* code|instead of RST/i.test(complaint))
      throw damaged("its picture is damaged");
    const { width, height, data } = image;
    const samples = new Uint8Array(data.buffer, data.byteOffset, data.length);
    return { width, height, channels: 4, depth: 8, samples };
  } catch (cause) {
    // It leaves by `exit`, without freeing its memory, so the next file gets a new one.
    decoder = undefined;
    return undecodable(cause);
  }
}

/** The library allocates whatever the start-of-frame segment asks for. */
function checkSize({ bytes, segments }: JpegLayout): void {
  const frame = segments.find(({ marker }) => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker));
  if (!frame) throw damaged("it holds no picture");
  const fields = fieldsOf(frame.payload, false);
  const [height, width, channels] = [fields.u16(1), fields.u16(3), fields.u8(5)];
  checkGrid(width, height);
  if (channels === CMYK) throw unsupported("this JPEG is in CMYK, which cannot be read", "Save it in RGB.");
  if (width * height > MOST_PIXELS_A_BYTE * bytes.length) throw cutShort();
}
