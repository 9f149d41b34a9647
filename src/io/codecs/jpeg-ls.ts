import wasm from "@cornerstonejs/codec-charls/decodewasm";
import createCodec, { type JpegLsDecoder } from "@cornerstonejs/codec-charls/decodewasmjs";
import { cutShort, damaged, undecodable } from "../faults.js";
import { fieldsOf, hasMagic } from "../fields.js";

const START_OF_FRAME = "\xff\xf7";
const START_OF_SCAN = "\xff\xda";
const END_OF_IMAGE = "\xff\xd9";

let decoder: Promise<JpegLsDecoder> | undefined;

/** Decodes a 16-bit grey JPEG-LS image whose size is known. */
export async function decodeJpegLs(bytes: Uint8Array, width: number, height: number): Promise<Uint16Array> {
  const scanAt = checkHeader(bytes, width, height);
  // Without an end marker to stop at, the library reads on through billions of zeros.
  if (bytes.findLastIndex((_, at) => hasMagic(bytes, END_OF_IMAGE, at)) < scanAt) throw cutShort();
  decoder ??= createCodec({ wasmBinary: wasm, locateFile: (path) => path, print() {}, printErr() {} }).then(
    (codec) => new codec.JpegLSDecoder(),
  );
  const ready = await decoder;
  try {
    ready.getEncodedBuffer(bytes.length).set(bytes);
    ready.decode();
    return new Uint16Array(ready.getDecodedBuffer().slice().buffer);
  } catch (cause) {
    // After a fault, the state of its memory is unknown.
    decoder = undefined;
    return undecodable(cause);
  }
}

/** The library allocates whatever the header asks for. Returns where the packed pixels start. */
function checkHeader(bytes: Uint8Array, width: number, height: number): number {
  const fields = fieldsOf(bytes, false);
  let at = 2;
  while (!hasMagic(bytes, START_OF_FRAME, at)) at += 2 + fields.u16(at + 2);
  const [depth, rows, columns, channels] = [
    fields.u8(at + 4),
    fields.u16(at + 5),
    fields.u16(at + 7),
    fields.u8(at + 9),
  ];
  if (depth <= 8 || rows !== height || columns !== width || channels !== 1) {
    throw damaged("its packed pixels do not match its stated size");
  }
  while (!hasMagic(bytes, START_OF_SCAN, at)) at += 2 + fields.u16(at + 2);
  return at + 2 + fields.u16(at + 2);
}
