/** Markup that is safe to put in a page as it is. Only `html` and `trusted` make it. */
export interface Html {
  readonly markup: string;
}

/** What a template may hold. Text is escaped; `false`, `null` and `undefined` leave nothing. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Marks markup that the program itself made, such as a rendered chart. Never give it a user's text. */
export function trusted(markup: string): Html {
  return { markup };
}

/** A template whose values stay text, in elements and in quoted attributes: html`<td>${name}</td>`. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  // `join` gives one flat string, where `+` would keep every piece alive.
  return trusted(parts.flatMap((part, i) => [toMarkup(values[i - 1]), part]).join(""));
}

function toMarkup(content: Content): string {
  if (content === false || content === null || content === undefined) return "";
  if (typeof content !== "object") return escapeHtml(String(content));
  return "markup" in content ? content.markup : content.map(toMarkup).join("");
}

/** A table whose first `textColumns` columns are aligned as text, and the rest as numbers. */
export function htmlTable(
  headings: readonly Content[],
  rows: readonly (readonly Content[])[],
  textColumns = 1,
): Html {
  const align = (column: number) => column >= textColumns && html` class="number"`;
  return html`<div class="scroll"><table>
<thead><tr>${headings.map((heading, column) => html`<th${align(column)}>${heading}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map((cell, column) => html`<td${align(column)}>${cell}</td>`)}</tr>\n`)}</tbody>
</table></div>`;
}

/** Named values, side by side. */
export function htmlFacts(facts: readonly (readonly [name: string, value: Content])[]): Html {
  return html`<dl class="facts">${facts.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

export interface Page {
  readonly title: string;
  readonly body: Content;
  /** The program's own CSS, added after the shared style. */
  readonly style?: string;
  /** The program's own script, run after the body is parsed. */
  readonly script?: string;
}

const STYLE = `
body { margin: 0 auto; max-width: 68rem; padding: 1.5rem; font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; }
h1 { margin: 0 0 .25rem; font-size: 1.6rem; overflow-wrap: anywhere; }
h3 { margin: 1.25rem 0 .25rem; font-size: 1rem; overflow-wrap: anywhere; }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.15rem; }
.muted, dt, figcaption { color: #5a6575; }
.note { margin: .75rem 0; padding: .6rem .9rem; border-left: 4px solid #d9822b; background: #fdf5ea; overflow-wrap: anywhere; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .75rem; text-align: left; border-bottom: 1px solid #e3e7ed; }
th { border-bottom-color: #1c2430; }
td:first-child { min-width: 8rem; }
.number { text-align: right; white-space: nowrap; }
.facts { display: flex; flex-wrap: wrap; gap: .75rem 2.25rem; margin: 1rem 0; }
dt, figcaption { font-size: .85rem; }
dd { margin: 0; font-size: 1.15rem; font-variant-numeric: tabular-nums; }
.figures { display: flex; flex-wrap: wrap; gap: 1.5rem; align-items: flex-start; }
figure { margin: 0; max-width: 100%; }
figcaption { width: 0; min-width: 100%; }
figure h3 { margin: 0; }
svg, img { max-width: 100%; height: auto; }
:focus-visible { outline: 3px solid #1d5fc2; outline-offset: 1px; }
.narrow { display: none; }
@media screen and (max-width: 620px) {
  body { padding: 1rem; }
  .wide { display: none; }
  .narrow { display: block; }
}
@media print {
  body { max-width: none; padding: 0; font-size: 9pt; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
  .scroll { overflow: visible; }
  th, td { padding: .2rem .3rem; }
  td:not(.number) { overflow-wrap: anywhere; }
  th.number { white-space: normal; }
  figure, tr { break-inside: avoid; }
  h2 { break-after: avoid; }
}
`;

/** A whole page, which loads nothing from the network. */
export function htmlPage({ title, body, style = "", script }: Page): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="thermologit">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${trusted(STYLE + style)}</style>
</head>
<body>
${body}
${script && html`<script>${trusted(script)}</script>`}
</body>
</html>
`.markup;
}

/** A link that stays a relative path whatever the names hold, such as `#`, `%` or a colon. */
export function relativeUrl(path: string): string {
  const names = path.replace(/\p{Surrogate}/gu, "\uFFFD").split("/");
  return names.filter(Boolean).map(encodeURIComponent).join("/");
}
