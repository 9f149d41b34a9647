// The package ships no types.
declare module "@cornerstonejs/codec-charls/decodewasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "@cornerstonejs/codec-charls/decodewasmjs" {
  export interface JpegLsDecoder {
    getEncodedBuffer(length: number): Uint8Array;
    decode(): void;
    getDecodedBuffer(): Uint8Array;
  }

  export default function createCodec(options: {
    wasmBinary: Uint8Array;
    locateFile(path: string): string;
    print(line: string): void;
    printErr(line: string): void;
  }): Promise<{ JpegLSDecoder: new () => JpegLsDecoder }>;
}
