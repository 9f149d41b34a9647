import type { Config, TopLevelSpec } from "vega-lite";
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
