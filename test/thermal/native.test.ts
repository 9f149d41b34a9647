import { encode } from "fast-png";
import { afterEach, expect, test, vi } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { decodeBmp } from "../../src/io/codecs/bmp.js";
import { readBmpFrame, readPngFrame } from "../../src/io/codecs/native.js";
import { fixture } from "./build/fixtures.js";

afterEach(() => vi.restoreAllMocks());

function picture(depth, channels, width = 37, height = 21) {
  const random = seededRandom(depth + channels);
  const data = (depth === 16 ? Uint16Array : Uint8Array).from(
    { length: width * height * channels },
    () => 2 ** depth * random(),
  );
  return {
    png: encode({ width, height, data, depth, channels }),
    raster: { width, height, channels, depth, samples: data },
  };
}

const layouts = [8, 16].flatMap((depth) => [1, 2, 3, 4].map((channels) => [depth, channels]));

test.each(layouts)(
  "%i bits in %i channels are read exactly, with or without the native decoder",
  async (depth, channels) => {
    const { png, raster } = picture(depth, channels);
    expect(await readPngFrame(png)).toEqual(raster);

    vi.resetModules();
    const real = process.getBuiltinModule;
    const spy = vi
      .spyOn(process, "getBuiltinModule")
      .mockImplementation((name) => (name === "node:module" ? undefined : real(name)));
    const portable = await import("../../src/io/codecs/native.js");
    expect(await portable.readPngFrame(png)).toEqual(raster);
    expect(spy).toHaveBeenCalledWith("node:module");
  },
);

test("a plain BMP gives the colours that the portable decoder gives", async () => {
  const { channels, samples } = await readBmpFrame(fixture("rgb.bmp"));
  const portable = decodeBmp(fixture("rgb.bmp")).samples;
  expect([...samples]).toEqual([...portable.filter((_, at) => at % 4 < channels)]);
});

test("a wrong checksum, which the native decoder refuses, loses no frame", async () => {
  const { png, raster } = picture(16, 1);
  png[29] ^= 1;
  expect(await readPngFrame(png)).toEqual(raster);
});

test("a loop that never yields to the event loop does not pile up decoded frames", async () => {
  const png = encode({ width: 1000, height: 500, data: new Uint16Array(500_000), depth: 16, channels: 1 });
  const before = process.memoryUsage.rss();
  for (let i = 0; i < 400; i++) await readPngFrame(png);
  // Kept, they would take 800 MB: each is held by the decoder and by its result.
  expect(process.memoryUsage.rss() - before).toBeLessThan(250e6);
});
