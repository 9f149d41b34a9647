import type { TopLevelSpec } from "vega-lite";
import { type Chart, type ChartOptions, INK } from "../render/chart.js";

export type Layer = Extract<TopLevelSpec, { layer: unknown }>["layer"][number];

/** Okabe and Ito's blue and vermilion, which stay apart under colour blindness. */
export const BLUE = "#0072b2";
export const ORANGE = "#d55e00";
export const GUIDE = { color: "#8b95a5", strokeDash: [4, 4], strokeWidth: 1 };

/** Lays layers over each other. What the caller sets wins over the chart's own defaults. */
export function layered(layer: Layer[], options: ChartOptions, defaults: ChartOptions): Chart {
  const { title = defaults.title, width = defaults.width ?? 440, height = defaults.height ?? 280 } = options;
  return { title: title && drawable(title), width, height, layer } satisfies TopLevelSpec;
}

/** Text without the control characters that XML forbids. */
export function drawable(text: string): string {
  // Vega looks texts up in a plain object, where it would find `constructor`. It does not draw the space.
  return text in Object.prototype ? `${text} ` : text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
}

/** A line of a label is as long as a phone's screen allows, and breaks between words where it can. */
const LABEL_LINE = /\S.{0,46}(?:\s|$)|\S.{0,46}[=:_,.)/-]|\S.{0,46}/gu;
const LINE_HEIGHT = 14;
const MARK_HEIGHT = 20;

/** A row for each name, with the name in full above it. `middles` are the heights, in pixels, for the rows' marks. */
export function labelledRows(names: readonly string[]) {
  const values: { y: number; text: string }[] = [];
  let height = 0;
  const middles = names.map((name) => {
    for (const text of drawable(name).match(LABEL_LINE) ?? []) {
      height += LINE_HEIGHT;
      values.push({ y: height + 1, text });
    }
    height += MARK_HEIGHT;
    return height - MARK_HEIGHT / 2;
  });
  const y = {
    field: "y",
    type: "quantitative" as const,
    scale: { domain: [height, 0], nice: false },
    axis: null,
  };
  const labels: Layer = {
    data: { values },
    // Without the clip, Vega makes room for far wider letters than these.
    mark: { type: "text", fontSize: 12, align: "left", baseline: "alphabetic", x: 2, clip: true },
    encoding: { y, text: { field: "text" } },
  };
  const dividers: Layer = {
    data: { values: middles.map((middle) => ({ y: middle + MARK_HEIGHT / 2 })) },
    mark: { type: "rule", color: "#d5dae2" },
    encoding: { y },
  };
  return { y, labels: [dividers, labels], middles, height };
}

/** A numeric axis that fits its data, or the given domain. */
export function axis(field: string, title: string, domain?: readonly number[]) {
  const scale = domain ? { domain: [...domain], nice: false, zero: false } : { zero: false };
  return { field, type: "quantitative", title: drawable(title), scale, axis: { tickCount: 6 } } as const;
}

/** The range of the values, with a margin so that no point lies on the edge. */
export function paddedRange(values: ArrayLike<number>): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    low = Math.min(low, values[i]);
    high = Math.max(high, values[i]);
  }
  const margin = 0.05 * (high - low || Math.abs(high) || 1);
  return [low - margin, high + margin];
}

/** At most `most` positions below `count`, evenly spread, with the first and the last. */
export function thinned(count: number, most: number): number[] {
  const length = Math.min(count, most);
  return Array.from({ length }, (_, i) => Math.round((i * (count - 1)) / Math.max(length - 1, 1)));
}

/** A line through the points, from left to right. */
export function line(values: { x: number; y: number }[], style: object = { color: INK }): Layer {
  return {
    data: { values },
    mark: { type: "line", strokeWidth: 2, strokeJoin: "round", clip: true, ...style },
    encoding: {
      x: { field: "x", type: "quantitative" },
      y: { field: "y", type: "quantitative" },
    },
  };
}

/** A layer that draws only the two axes, for the others to share. */
export function axes(x: ReturnType<typeof axis>, y: ReturnType<typeof axis>): Layer {
  return { data: { values: [] }, mark: "point", encoding: { x, y } };
}

/** Dots whose areas follow their counts. */
export function sizedDots(values: { x: number; y: number; count: number }[]): Layer {
  return {
    data: { values },
    mark: { type: "circle", color: BLUE, opacity: 1 },
    encoding: {
      x: { field: "x", type: "quantitative" },
      y: { field: "y", type: "quantitative" },
      size: { field: "count", type: "quantitative", scale: { range: [10, 220] }, legend: null },
    },
  };
}

export function verticalLine(x: number, style: object): Layer {
  return {
    data: { values: [{ x }] },
    mark: { type: "rule", ...style },
    encoding: { x: { field: "x", type: "quantitative" } },
  };
}

/** A dot with its label beside it. */
export function markedPoint(point: { x: number; y: number }, label: string, placing: object): Layer[] {
  const data = { values: [{ ...point, label }] };
  const encoding = {
    x: { field: "x", type: "quantitative" },
    y: { field: "y", type: "quantitative" },
  } as const;
  return [
    { data, mark: { type: "circle", color: INK, opacity: 1, size: 50 }, encoding },
    {
      data,
      mark: { type: "text", fontSize: 12, ...placing },
      encoding: { ...encoding, text: { field: "label" } },
    },
  ];
}
