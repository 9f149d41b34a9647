import font from "@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import wasm from "@resvg/resvg-wasm/index_bg.wasm";
import { FONT_FAMILY } from "./chart.js";

let ready: Promise<void> | undefined;

/** Draws an SVG as a PNG. This module embeds megabytes: load it with `import()`. */
export async function rasterize(svg: string, scale: number): Promise<Uint8Array> {
  ready ??= initWasm(wasm);
  await ready;
  // Without a font of its own, resvg drops all text and says nothing.
  const drawing = new Resvg(svg, {
    font: { fontBuffers: [font], defaultFontFamily: FONT_FAMILY, sansSerifFamily: FONT_FAMILY },
    fitTo: { mode: "zoom", value: scale },
  });
  const image = drawing.render();
  try {
    return image.asPng();
  } finally {
    image.free();
    drawing.free();
  }
}
