// Files of the two cameras of which there is no public sample, made around any JPEG.

const SEGMENT_BYTES = 65_000;

function withBlocks(jpeg: Uint8Array, blocks: Record<number, Uint8Array>): Uint8Array {
  const segments = Object.entries(blocks).flatMap(([app, block]) =>
    Array.from({ length: Math.ceil(block.length / SEGMENT_BYTES) }, (_, i) => {
      const payload = block.subarray(i * SEGMENT_BYTES, (i + 1) * SEGMENT_BYTES);
      const length = payload.length + 2;
      return Buffer.concat([Uint8Array.of(0xff, 0xe0 + Number(app), length >> 8, length), payload]);
    }),
  );
  return Buffer.concat([jpeg.subarray(0, 2), ...segments, jpeg.subarray(2)]);
}

function counts(pixels: number, least: number): Buffer {
  return Buffer.from(Uint16Array.from({ length: pixels }, (_, i) => least + (i % 1001)).buffer);
}

export function simulatedP2Pro(jpeg: Uint8Array): Uint8Array {
  const plane = counts(256 * 192, 19_000);
  const header = Buffer.alloc(0x40);
  header.write("IJPEG", 4);
  header.writeUInt32LE(plane.length, 0x20);
  header.writeUInt32LE(plane.length, 0x30);
  header.writeUInt16LE(256, 0x3a);
  return withBlocks(jpeg, { 2: header, 3: Buffer.concat([plane, plane]), 4: Buffer.alloc(0x70, 1) });
}

export function simulatedBosch(jpeg: Uint8Array): Uint8Array {
  const header = Buffer.alloc(0x20);
  header.write("GTC 400 C", 8);
  const extremes = Buffer.from(Float32Array.of(20, 30).buffer);
  return withBlocks(jpeg, { 15: Buffer.concat([header, counts(160 * 120, 12_000), extremes]) });
}
