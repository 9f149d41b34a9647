import { checkOption } from "../../logistic/index.js";
import type { Chart } from "./chart.js";
import { renderSvg } from "./svg.js";

export interface PngOptions {
  /** Pixels for each unit of the drawing, at most 10. Default 2, which is sharp on dense screens. */
  readonly scale?: number;
}

/** Draws a chart, or the text of an SVG file, as the bytes of a PNG file. */
export async function renderPng(chart: Chart | string, { scale = 2 }: PngOptions = {}): Promise<Uint8Array> {
  checkOption("scale", scale, scale > 0 && scale <= 10, "a number above 0 and at most 10");
  const [svg, { rasterize }] = await Promise.all([
    typeof chart === "string" ? chart : renderSvg(chart),
    import("./rasterize.js"),
  ]);
  return rasterize(svg, scale);
}
