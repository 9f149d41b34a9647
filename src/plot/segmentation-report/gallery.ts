import { classColor } from "../../labels/class-colors.js";
import type { Region } from "../../regions/measure.js";
import { doubtOf } from "../../thermal/unit-note.js";
import { type Html, html, trusted } from "../html.js";
import type { ReportFrame } from "./input.js";
import { formatCount, formatLevel, frameTitle, regionTitle, relativeUrl, UNIT_NAMES } from "./wording.js";

/** About half a kilobyte each. The table has every frame. */
const MOST_CARDS = 10_000;
const CARDS_A_PAGE = 24;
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
<input id="search" type="search" placeholder="Find a file" aria-label="Find a file">
<select id="order" aria-label="Order">${rated && html`<option value="doubt">Least confident first</option>`}<option value="table">In file order</option><option value="heat">Hottest first</option></select>
<span id="position" class="muted" aria-live="polite"></span>
<button id="back" type="button">Previous</button><button id="forward" type="button">Next</button>
</div>
<div id="cards">${firstPage}</div>
<template id="waiting">${trusted(WAITING_CARDS)}</template>`;
}

/** What goes in the place of `WAITING_CARDS`, after `gallerySection` has sorted it. */
export function* waitingCards({ cards }: Gallery): Generator<string> {
  for (let start = CARDS_A_PAGE; start < cards.length; start += CARDS_A_PAGE)
    yield html`${cards.slice(start, start + CARDS_A_PAGE).map(({ content }) => content)}`.markup;
}

function card(frame: ReportFrame, order: number): Html {
  const largest = frame.regions.toSorted((a, b) => b.pixels - a.pixels).slice(0, REGIONS_A_CARD);
  const shown = frame.regions.filter((region) => largest.includes(region));
  const moreRegions = frame.regions.length - shown.length;
  const hottest = frame.regions.reduce((most, { max = -Infinity }) => Math.max(most, max), -Infinity);
  const url = frame.overlay && relativeUrl(frame.overlay);
  const heat = Number.isFinite(hottest) && html` data-heat="${hottest.toPrecision(6)}"`;
  const picture = url && html`<a href="${url}"><img loading="lazy" src="${url}" alt="Overlay"></a>`;
  const more = moreRegions > 0 && html`<li class="muted">and ${formatCount(moreRegions)} more in the table`;
  const doubt = doubtOf(frame.basis) && html`<li><mark>Degrees are ${frame.basis}</mark>`;
  return html`<article data-order="${order}"${heat}>${picture}<header><h3>${frameTitle(frame)}</h3>${badge(frame)}</header><ul>${shown.map(regionLine)}${more}${doubt}</ul></article>\n`;
}

function badge({ corrected, confidence }: ReportFrame): Html | false {
  if (corrected) return html`<b class="corrected">corrected</b>`;
  if (typeof confidence !== "number") return false;
  return html`<b title="Confidence"${confidence < 0.5 && html` class="low"`}>${confidence.toFixed(2)}</b>`;
}

function regionLine(region: Region): Html {
  const { mean, max, unit, pixels, leftOut, shaved } = region;
  const name = html`<i style="background:${classColor(region.classIndex)}"></i>${regionTitle(region)}`;
  if (mean === undefined || max === undefined) {
    return html`<li>${name} <span class="muted">${leftOut + shaved > 0 ? "no pixel to measure" : "not found"}</span>`;
  }
  const levels = `mean ${formatLevel(mean, unit)}, max ${formatLevel(max, unit)} ${UNIT_NAMES[unit]}`;
  return html`<li>${name} <span>${levels} · ${formatCount(pixels)} px</span>`;
}

export const GALLERY_SCRIPT = `
const [search, order, position, back, forward, shown, waiting, controls] =
  ["search", "order", "position", "back", "forward", "cards", "waiting", "controls"].map((id) => document.getElementById(id));
const cards = [...shown.children, ...waiting.content.children].map((node, doubt) => ({
  node, doubt, table: Number(node.dataset.order), heat: -(node.dataset.heat ?? -Number.MAX_VALUE),
  name: node.querySelector("h3").textContent.normalize().toLowerCase(),
}));
let first = 0;
function show(from) {
  const wanted = search.value.trim().normalize().toLowerCase();
  const found = cards.filter(({ name }) => name.includes(wanted)).sort((a, b) => a[order.value] - b[order.value]);
  const page = found.slice(from, from + ${CARDS_A_PAGE});
  first = from;
  shown.replaceChildren(...page.map(({ node }) => node));
  const [start, end, all] = [from + 1, from + page.length, found.length].map((count) => count.toLocaleString("en"));
  position.textContent = page.length ? start + "–" + end + " of " + all : "No file has that name";
  back.disabled = from === 0;
  forward.disabled = from + page.length >= found.length;
  const hidden = controls.getBoundingClientRect().bottom - shown.getBoundingClientRect().top;
  if (hidden > 0) scrollBy(0, -hidden);
}
search.oninput = order.onchange = () => show(0);
back.onclick = () => show(first - ${CARDS_A_PAGE});
forward.onclick = () => show(first + ${CARDS_A_PAGE});
controls.hidden = false;
show(0);
`;

export const GALLERY_STYLE = `
#controls:not([hidden]) { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: .5rem; align-items: center; padding: .6rem 0; background: #fff; }
#controls :is(input, select, button) { height: 2.1rem; box-sizing: border-box; padding: 0 .7rem; font: inherit; background: #fff; border: 1px solid #c6cdd8; border-radius: 6px; }
#controls button:enabled { cursor: pointer; }
#position { margin: 0 .5rem 0 auto; }
#cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)); gap: 1rem; }
article { overflow: hidden; font-size: .85rem; border: 1px solid #e3e7ed; border-radius: 8px; break-inside: avoid; }
article img { display: block; width: 100%; aspect-ratio: 10 / 7; object-fit: contain; background: #14171e; }
article header { display: flex; gap: .5rem; align-items: baseline; justify-content: space-between; padding: .55rem .75rem .2rem; }
article h3 { margin: 0; font-size: .9rem; overflow-wrap: anywhere; }
article b { padding: 0 .5rem; font-weight: 500; background: #edf0f4; border-radius: 1rem; }
article b.low { color: #8a3b00; background: #fde3c8; }
article b.corrected { color: #0c5c3d; background: #d5f3e5; }
article ul { margin: 0; padding: 0 .75rem .6rem; list-style: none; overflow-wrap: anywhere; }
article li { display: flow-root; }
article li span { float: right; margin-left: .6em; font-variant-numeric: tabular-nums; }
i[style] { display: inline-block; width: .7em; height: .7em; margin-right: .45em; border-radius: 2px; }
mark { padding: 0 .25em; color: #8a3b00; background: #fdf5ea; }
`;
