import { counted, formatCount } from "../../core/wording.js";
import { classColor } from "../../labels/index.js";
import type { Region } from "../../regions/index.js";
import { formatDifference, formatValue, frameTitle, regionTitle, UNIT_NAMES } from "../format-regions.js";
import { type Html, html, relativeUrl, trusted } from "../html.js";
import { CARDS_A_PAGE } from "./gallery-page.js";
import { type ReportFrame, warningsOn } from "./input.js";

/** About half a kilobyte each. The table has every frame. */
const MOST_CARDS = 10_000;
const REGIONS_A_CARD = 4;
/** Marks the place of most of the page, which is not copied into it. No text of a user's keeps its `<`. */
export const WAITING_CARDS = "<!-- waiting cards -->";

interface Card {
  readonly order: number;
  readonly trust: number;
  /** Made at once, since it is smaller than the regions that it shows. */
  readonly content: Html;
}

export interface Gallery {
  readonly cards: Card[];
  frames: number;
  rated?: boolean;
  limit?: number;
}

export function addCard(gallery: Gallery, frame: ReportFrame): void {
  const order = gallery.frames++;
  // Once the cards have been thinned, a frame no more doubtful than the last one kept can never be shown.
  if (gallery.limit !== undefined && trustIn(frame) >= gallery.limit) return;
  gallery.cards.push({ order, trust: trustIn(frame), content: card(frame, order) });
  gallery.rated ||= typeof frame.confidence === "number";
  if (gallery.cards.length < 1.1 * MOST_CARDS) return;
  keepDoubtful(gallery.cards);
  gallery.limit = gallery.cards[MOST_CARDS - 1].trust;
}

function trustIn({ corrected, confidence }: ReportFrame): number {
  return corrected ? 2 : (confidence ?? 1);
}

function keepDoubtful(cards: Card[]): void {
  cards.sort((a, b) => a.trust - b.trust || a.order - b.order).splice(MOST_CARDS);
}

/** The first page is plain markup. The rest waits in a template, where it costs no layout and loads no image. */
export function gallerySection({ cards, frames, rated }: Gallery): Html | false {
  if (frames === 0) return false;
  keepDoubtful(cards);
  const firstPage = cards.slice(0, CARDS_A_PAGE).map(({ content }) => content);
  const which = rated ? "least confident" : "first";
  return html`<h2>${rated ? "Masks to check first" : "Frames"}</h2>
${rated && html`<p class="muted">Confidence runs from 0 to 1. It says which masks to look at; it is not an accuracy.</p>`}
${frames > cards.length && html`<p class="muted">These are the ${formatCount(cards.length)} ${which} of ${formatCount(frames)} frames. The table has them all.</p>`}
<div id="controls" hidden>
<input id="search" autocomplete="off" type="search" placeholder="Find a file" aria-label="Find a file">
<select id="order" autocomplete="off" aria-label="Order">${rated && html`<option value="doubt">Least confident first</option>`}<option value="table">In file order</option><option value="heat">Hottest first</option></select>
<span id="position" class="muted" aria-live="polite"></span>
<button id="back" type="button">Previous</button><button id="forward" type="button">Next</button><button id="all" type="button">Show all</button>
</div>
<ul id="elsewhere"></ul>
<div id="cards">${firstPage}</div>
<template id="waiting">${trusted(WAITING_CARDS)}</template>`;
}

/** What goes in the place of `WAITING_CARDS`, after `gallerySection` has sorted it. */
export function* waitingCards({ cards }: Gallery): Generator<string> {
  for (let start = CARDS_A_PAGE; start < cards.length; start += CARDS_A_PAGE)
    yield html`${cards.slice(start, start + CARDS_A_PAGE).map(({ content }) => content)}`.markup;
}

function card(frame: ReportFrame, order: number): Html {
  const { regions } = frame;
  const hottest = regions.toSorted((a, b) => (b.max ?? -Number.MAX_VALUE) - (a.max ?? -Number.MAX_VALUE));
  const shown = regions.filter((region) => hottest.slice(0, REGIONS_A_CARD).includes(region));
  const { max, unit } = hottest[0] ?? {};
  const heat =
    max !== undefined && html` data-heat="${max.toPrecision(6)}"${unit === "relative" && " data-relative"}`;
  const link = (path: string | undefined, kind: string) =>
    path &&
    html`<a class="${kind}" href="${relativeUrl(path)}"><img src="${relativeUrl(path)}" alt="${kind}"></a>`;
  const pictures =
    frame.overlay && html`<div>${link(frame.overlay, "overlay")}${link(frame.photo, "photo")}</div>`;
  const counts = new Map(
    regions.flatMap((region) => (region.count ? [[region.class, region.count] as const] : [])),
  );
  const lines = [
    Array.from(counts, ([name, count]) => html`<li>${name} <span>${counted(count, "object")}</span>`),
    regions.length > shown.length &&
      html`<li class="muted">and ${formatCount(regions.length - shown.length)} cooler ones in the table`,
    warningsOn(frame, regions).map((warning) => html`<li><mark>${warning}</mark>`),
  ];
  const header = html`<header><h3>${frameTitle(frame)}${frame.caption && html` <small>${frame.caption}</small>`}</h3>${badge(frame)}</header>`;
  const table =
    unit &&
    html`<table><tr class="muted"><th>${UNIT_NAMES[unit]}<td>mean<td>max<td>pixels${shown.map(regionRow)}</table>`;
  return html`<article data-order="${order}"${heat}>${pictures}${header}${table}<ul>${lines}</ul></article>\n`;
}

function badge({ corrected, confidence }: ReportFrame): Html | false {
  if (corrected) return html`<b class="corrected">corrected</b>`;
  return typeof confidence === "number" && html`<b title="Confidence">${confidence.toFixed(2)}</b>`;
}

/** A difference from the reference stands beside its value. */
function regionRow(region: Region): Html {
  const { mean, max, unit, pixels, leftOut, shaved, difference, maxDifference } = region;
  const name = html`<th><i style="background:${classColor(region.classIndex)}"></i>${regionTitle(region)}`;
  if (mean === undefined || max === undefined) {
    return html`<tr>${name}<td colspan="3" class="muted">${leftOut + shaved > 0 ? "no pixel to measure" : "not found"}`;
  }
  const cell = (value: number, over?: number) =>
    html`<td>${formatValue(value, unit)}${!!over && html` <small>${formatDifference(over, unit)}</small>`}`;
  return html`<tr>${name}${cell(mean, difference)}${cell(max, maxDifference)}<td>${formatCount(pixels)}`;
}
