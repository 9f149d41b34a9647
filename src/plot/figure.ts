import { type Content, type Html, html, trusted } from "./html.js";
import type { Chart } from "./render/chart.js";
import { renderSvg } from "./render/render.js";

export interface Figure {
  readonly chart: Chart;
  readonly caption: Content;
  readonly heading?: string;
}

/** The room on a small phone, in pixels. */
const NARROW = 340;

/** A wide chart is drawn a second time for phones, since shrinking it would shrink its text. */
export async function htmlFigure({ chart, caption, heading }: Figure): Promise<Html> {
  const wide = await renderSvg(chart);
  const narrow =
    Number(/ width="(\d+)"/.exec(wide)?.[1]) > 1.1 * NARROW &&
    (await renderSvg({
      ...chart,
      width: NARROW,
      autosize: { type: "fit-x", contains: "padding" },
      config: { legend: { orient: "bottom", columns: 2 } },
    }));
  const drawing = narrow
    ? html`<div class="wide">${trusted(wide)}</div><div class="narrow">${trusted(narrow)}</div>`
    : trusted(wide);
  return html`<figure>${heading && html`<h3>${heading}</h3>`}${drawing}<figcaption>${caption}</figcaption></figure>`;
}
