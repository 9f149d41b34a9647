// What the gallery runs in the reader's browser, and how it looks.

export const CARDS_A_PAGE = 24;
/** Up to this many can be shown at once, which is the way to print them all. */
const MOST_AT_ONCE = 500;

/** The search, the order and the page are kept in the address, so that Back from an overlay returns to them. */
export const GALLERY_SCRIPT = `
const [search, order, position, back, forward, all, shown, waiting, controls, elsewhere] =
  ["search", "order", "position", "back", "forward", "all", "cards", "waiting", "controls", "elsewhere"].map((id) => document.getElementById(id));
const plain = (text) => text.trim().normalize().toLowerCase();
const cards = [...shown.children, ...waiting.content.children].map((node, doubt) => ({
  node, doubt, table: Number(node.dataset.order), name: plain(node.querySelector("h3").textContent),
  heat: Number(node.dataset.heat ?? 0), scale: "heat" in node.dataset ? Number("relative" in node.dataset) : 2,
}));
const problems = [...document.querySelectorAll(".problems tbody tr")].map((row) => ({
  name: plain(row.cells[0].textContent),
  text: row.cells[0].textContent + " (" + row.closest("details").id + "): " + row.cells[1].textContent,
}));
const orders = {
  doubt: (a, b) => a.doubt - b.doubt,
  table: (a, b) => a.table - b.table,
  // Relative levels are no degrees, so they come after all that are.
  heat: (a, b) => a.scale - b.scale || b.heat - a.heat,
};
let first = 0;
function show(from, count = ${CARDS_A_PAGE}) {
  const wanted = plain(search.value);
  const found = cards.filter(({ name }) => name.includes(wanted)).sort(orders[order.value]);
  const page = found.slice(from, from + count);
  const troubled = wanted ? problems.filter(({ name }) => name.includes(wanted)).slice(0, ${CARDS_A_PAGE}) : [];
  first = from;
  shown.replaceChildren(...page.map(({ node }) => node));
  elsewhere.replaceChildren(...troubled.map(({ text }) => Object.assign(document.createElement("li"), { textContent: text })));
  const [start, end, total] = [from + 1, from + page.length, found.length].map((number) => number.toLocaleString("en"));
  const none = troubled.length ? "No results, but see below" : "No frame on this page has that name";
  position.textContent = page.length ? start + "–" + end + " of " + total : none;
  back.disabled = from === 0;
  forward.disabled = from + page.length >= found.length;
  all.hidden = page.length === found.length || found.length > ${MOST_AT_ONCE};
}
function go(from, count = ${CARDS_A_PAGE}) {
  show(from, count);
  history.replaceState(null, "", "#" + new URLSearchParams({ search: search.value, order: order.value, from, count }));
  const hidden = controls.getBoundingClientRect().bottom - elsewhere.getBoundingClientRect().top;
  if (hidden > 0) scrollBy(0, -hidden);
}
search.oninput = order.onchange = () => go(0);
back.onclick = () => go(first - ${CARDS_A_PAGE});
forward.onclick = () => go(first + ${CARDS_A_PAGE});
all.onclick = () => go(0, ${MOST_AT_ONCE});
const kept = new URLSearchParams(location.hash.slice(1));
search.value = kept.get("search") ?? "";
order.selectedIndex = Math.max(0, [...order.options].findIndex(({ value }) => value === kept.get("order")));
controls.hidden = false;
show(Math.max(0, Number(kept.get("from")) || 0), Number(kept.get("count")) || undefined);
addEventListener("beforeprint", () => {
  for (const list of document.querySelectorAll("details")) list.open = true;
});
`;

export const GALLERY_STYLE = `
#controls:not([hidden]) { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: .5rem; align-items: center; padding: .6rem 0; background: #fff; }
#controls :is(input, select, button) { height: 2.1rem; box-sizing: border-box; padding: 0 .7rem; font: inherit; background: #fff; border: 1px solid #c6cdd8; border-radius: 6px; }
#controls button:enabled { cursor: pointer; }
#position { margin: 0 .5rem 0 auto; }
#cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)); gap: 1rem; }
article { overflow: hidden; font-size: .85rem; border: 1px solid #e3e7ed; border-radius: 8px; break-inside: avoid; }
article img { display: block; width: 100%; aspect-ratio: 10 / 7; object-fit: contain; background: #14171e; }
article header { display: flex; gap: .5rem; align-items: baseline; justify-content: space-between; padding: .55rem .75rem .2rem; }
article h3 { margin: 0; font-size: .9rem; overflow-wrap: anywhere; }
article b { padding: 0 .5rem; font-weight: 500; background: #edf0f4; border-radius: 1rem; }
article b.corrected { color: #0c5c3d; background: #d5f3e5; }
article h3 small { display: block; font-weight: normal; color: #5a6575; }
article table { width: calc(100% - 1.5rem); margin: 0 .75rem; }
#cards :is(th, td) { min-width: 0; padding: .05rem 0; border: 0; font-weight: normal; overflow-wrap: anywhere; }
#cards td { padding-left: .6em; text-align: right; white-space: nowrap; }
article td small { color: #5a6575; }
article ul { margin: 0; padding: 0 .75rem .6rem; list-style: none; overflow-wrap: anywhere; }
article li { display: flow-root; }
article li span { float: right; margin-left: .6em; font-variant-numeric: tabular-nums; }
i[style] { display: inline-block; width: .7em; height: .7em; margin-right: .45em; border-radius: 2px; }
#cards:has(.photo) { grid-template-columns: repeat(auto-fill, minmax(min(30rem, 100%), 1fr)); }
article > div { display: flex; align-items: center; background: #14171e; }
article .overlay { flex: 3; }
article .photo { flex: 2; }
article a:focus-visible { display: block; outline-offset: -3px; outline-color: #7db4ff; }
#elsewhere { margin: 0 0 1rem; overflow-wrap: anywhere; }
@media print { #controls > :not(#position) { display: none; } #cards:not(:has(.photo)) { grid-template-columns: 1fr 1fr; } }
mark { padding: 0 .25em; color: #8a3b00; background: #fdf5ea; }
`;
