import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { readFrame } from "../../src/thermal/index.js";
import { launchChromium, skipBrowserTests } from "../support/browser.js";
import { grid } from "./build/bytes.js";
import { flukeIs2, testoBmt } from "./build/cameras.js";
import { fixture } from "./build/fixtures.js";
import { flirBlock, flirJpeg } from "./build/flir.js";

const scene = { width: 12, height: 9, celsius: grid(12, 9, (x, y) => 15 + x + y / 4) };

// One file for each codec that a reader loads.
const FILES = [
  flirJpeg({ ...scene, png: true }),
  flirBlock({ width: 37, height: 21, packed: fixture("counts.jls") }),
  testoBmt(scene),
  flukeIs2(scene),
  Buffer.from("20,5;21,5\n22,5;23,0\n"),
  ...[
    "jet.jpg",
    "grey-rle.bmp",
    "f32-zstd.tif",
    "u16-lzw-predictor.tif",
    "u16-packbits.tif",
    "f32-be-deflate-tiled.tif",
    "named.npz",
    "fahrenheit.xlsx",
  ].map(fixture),
];

test.skipIf(skipBrowserTests)("the built readers give in Chromium what they give in Node", async () => {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const [bundle] = buildSync({
      entryPoints: ["dist/thermal.js"],
      bundle: true,
      format: "esm",
      write: false,
      logLevel: "error",
    }).outputFiles;
    await page.route("**/*", (route) =>
      route.request().url().endsWith(".js")
        ? route.fulfill({ contentType: "text/javascript", body: bundle.text })
        : route.fulfill({ contentType: "text/html", body: "" }),
    );
    await page.goto("http://localhost/");
    // As text, since the test runner would rewrite `import`.
    const actual = await page.evaluate(`(async () => {
      const { readFrame } = await import("/thermal.js");
      const frames = [];
      for (const text of ${JSON.stringify(FILES.map((bytes) => bytes.toString("base64")))}) {
        const file = new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], "file");
        frames.push([...(await readFrame(file)).values]);
      }
      return frames;
    })()`);
    const expected = [];
    for (const bytes of FILES)
      expected.push(Array.from((await readFrame(bytes)).values, (value) => expect.closeTo(value, 4)));
    expect(actual).toEqual(expected);
  } finally {
    await browser.close();
  }
});
