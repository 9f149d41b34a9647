import font from "@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import wasm from "@resvg/resvg-wasm/index_bg.wasm";
import { FONT_FAMILY } from "./chart.js";

type RenderedImage = ReturnType<InstanceType<typeof Resvg>["render"]>;

let ready: Promise<void> | undefined;

/** Draws an SVG, and lends the image to `read`. This module embeds megabytes: load it with `import()`. */
export async function rasterize<T>(
  svg: string,
  scale: number,
  read: (image: RenderedImage) => T,
): Promise<T> {
  ready ??= initWasm(wasm);
  await ready;
  // Without a font of its own, resvg drops all text and says nothing.
  const drawing = new Resvg(svg, {
    font: { fontBuffers: [font], defaultFontFamily: FONT_FAMILY, sansSerifFamily: FONT_FAMILY },
    fitTo: { mode: "zoom", value: scale },
  });
  const image = drawing.render();
  try {
    return read(image);
  } finally {
    image.free();
    drawing.free();
  }
}
