import type { Config, TopLevelSpec } from "vega-lite";
import { InputError } from "../../core/input-error.js";
import { type Chart, FONT_FAMILY, INK } from "./chart.js";

const LABELS = { labelFontSize: 12, labelColor: INK, titleFontSize: 13, titleFontWeight: "normal" } as const;

const THEME: Config = {
  font: `${FONT_FAMILY}, Arial, Helvetica, sans-serif`,
  background: "white",
  padding: 12,
  // A label for each point would be most of the file, and tell a screen reader nothing.
  aria: false,
  view: { stroke: null },
  title: { anchor: "start", frame: "group", fontSize: 15, fontWeight: "normal", color: INK, offset: 12 },
  axis: { ...LABELS, titlePadding: 8, gridColor: "#e9ecf1", domainColor: "#8b95a5", tickColor: "#8b95a5" },
  legend: { ...LABELS, symbolOpacity: 1, labelLimit: 400 },
};

/** Draws a chart as the text of an SVG file. */
export async function renderSvg(chart: Chart): Promise<string> {
  const [{ parse, View }, { compile }] = await Promise.all([import("vega"), import("vega-lite")]);
  const { spec } = compile(chart as TopLevelSpec, { config: THEME });
  const view = new View(parse(spec), { renderer: "none" });
  try {
    return await view.toSVG();
  } finally {
    view.finalize();
  }
}

export interface PngOptions {
  /** Pixels for each unit of the drawing, at most 10. Default 2, which is sharp on dense screens. */
  readonly scale?: number;
}

/** Draws a chart, or the text of an SVG file, as the bytes of a PNG file. */
export async function renderPng(chart: Chart | string, { scale = 2 }: PngOptions = {}): Promise<Uint8Array> {
  if (!(scale > 0 && scale <= 10)) {
    const remedy = "Give a number above 0 and at most 10.";
    throw new InputError("bad-option", { problem: `\`scale\` cannot be ${scale}`, remedy });
  }
  const [svg, { rasterize }] = await Promise.all([
    typeof chart === "string" ? chart : renderSvg(chart),
    import("./rasterize.js"),
  ]);
  return rasterize(svg, scale);
}
