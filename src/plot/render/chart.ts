/** A Vega-Lite specification with its data inside: plain JSON, which can be edited before it is rendered. */
export type Chart = object;

/** The font that PNGs are drawn in. It has Arial's widths, so an SVG looks the same in a browser. */
export const FONT_FAMILY = "Arimo";

export const INK = "#1c2430";

export interface ChartOptions {
  /** An empty title leaves it out. */
  readonly title?: string;
  /** Of the plotting area, in pixels. */
  readonly width?: number;
  readonly height?: number;
}

export interface ScatterOptions extends ChartOptions {
  /** What the legend calls each class, in sorted order. Default: the labels themselves. */
  readonly classNames?: readonly string[];
}
