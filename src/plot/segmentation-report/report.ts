import { VERSION } from "../../core/version.js";
import { formatCount } from "../../core/wording.js";
import { frameTitle } from "../format-regions.js";
import { type Html, html, htmlFacts, htmlPage, htmlTable, relativeUrl } from "../html.js";
import { addCard, type Gallery, gallerySection, WAITING_CARDS, waitingCards } from "./gallery.js";
import { GALLERY_SCRIPT, GALLERY_STYLE } from "./gallery-page.js";
import { classesIn, type ReportInput, type ReportProblem } from "./input.js";
import { addToTimelines, type Timelines, timelinesSection } from "./timelines.js";
import { addToTotals, describeRemarks, type Totals, totalsSection } from "./totals.js";

export type { ReportFrame, ReportInput, ReportProblem } from "./input.js";

const STYLE = `
a { color: #1d5fc2; }
a[href="#failed"] { color: #b3261e; font-weight: 600; }
table { width: 100%; }
td:not(.number) { min-width: 6rem; overflow-wrap: anywhere; vertical-align: top; }
th.number { white-space: normal; }
#settings th { width: min(14rem, 40vw); font-weight: normal; color: #5a6575; border-bottom-color: #e3e7ed; vertical-align: top; }
details { margin: .5rem 0; }
summary { font-weight: 600; cursor: pointer; }
dd a + a { margin-left: .75rem; }
figcaption span { margin-right: 1.25rem; color: #1c2430; overflow-wrap: anywhere; }
`;

/** One page that says what a run found and which masks to check. Its size and memory are bounded. */
export async function segmentationReport(input: ReportInput): Promise<string> {
  return [...(await segmentationReportPieces(input))].join("");
}

/** `segmentationReport`, in pieces to be written one after another. */
export async function segmentationReportPieces(input: ReportInput): Promise<Iterable<string>> {
  const { title = "Segmentation report", settings = [], notes = [], downloads = [] } = input;
  const gallery: Gallery = { cards: [], frames: 0 };
  const timelines: Timelines = { charts: new Map(), incomplete: false };
  const totals: Totals = { classes: new Map(), remarks: new Map() };
  for (const frame of input.frames) {
    addCard(gallery, frame);
    const classes = classesIn(frame);
    addToTimelines(timelines, frame, classes);
    addToTotals(totals, frame, classes);
  }
  const problems = groupProblems(input.problems ?? []);
  const links = downloads.map((path) => html`<a href="${relativeUrl(path)}">${path}</a>`);
  const facts = htmlFacts([
    ["Frames", formatCount(gallery.frames)],
    ...problems.map(
      ({ heading, kind, count }) => [heading, html`<a href="#${kind}">${formatCount(count)}</a>`] as const,
    ),
    ...(links.length > 0 ? [["Results", links] as const] : []),
  ]);
  const settingRows = settings.map(
    ([name, value]) => html`<tr><th scope="row">${name}</th><td>${value}</td></tr>`,
  );

  // Predicted masks have to be checked before their curves mean anything.
  const [pictures, curves] = [gallerySection(gallery), await timelinesSection(timelines)];
  const body = html`<h1>${title}</h1>
<div class="muted">thermologit ${VERSION}</div>
${facts}
${[...describeRemarks(totals, gallery.frames), ...notes].map((note) => html`<p class="note">${note}</p>`)}
${totalsSection(totals)}
${gallery.rated ? [pictures, curves] : [curves, pictures]}
${problemsSection(problems)}
${settings.length > 0 && html`<h2>Settings</h2><table id="settings">${settingRows}</table>`}`;
  const script = gallery.frames > 0 ? GALLERY_SCRIPT : undefined;
  const [before, after = ""] = htmlPage({ title, body, style: STYLE + GALLERY_STYLE, script }).split(
    WAITING_CARDS,
  );
  function* pieces() {
    yield before;
    yield* waitingCards(gallery);
    yield after;
  }
  return pieces();
}

const MOST_LISTED = 2000;
const OPEN_UP_TO = 10;
const HEADINGS = { failed: "Failed", skipped: "Skipped", warning: "Warnings" } as const;

export interface ProblemGroup {
  readonly kind: ReportProblem["kind"];
  readonly heading: string;
  readonly listed: ReportProblem[];
  count: number;
}

/** The kinds that occur, gravest first. */
export function groupProblems(problems: Iterable<ReportProblem>): ProblemGroup[] {
  const kinds = ["failed", "skipped", "warning"] as const;
  const groups = kinds.map((kind): ProblemGroup => ({ kind, heading: HEADINGS[kind], listed: [], count: 0 }));
  for (const problem of problems) {
    const group = groups[kinds.indexOf(problem.kind)];
    if (group.count++ < MOST_LISTED) group.listed.push(problem);
  }
  return groups.filter(({ count }) => count > 0);
}

export function problemsSection(groups: readonly ProblemGroup[]): Html | false {
  const lists = groups.map(({ kind, heading, listed, count }) => {
    const rows = listed.map((problem) => [frameTitle(problem), problem.reason]);
    return html`<details class="problems" id="${kind}"${count <= OPEN_UP_TO && html` open`}><summary>${heading} (${formatCount(count)})</summary>
${htmlTable(["File", "Reason"], rows, 2)}
${count > listed.length && html`<p class="muted">The first ${formatCount(MOST_LISTED)} are listed.</p>`}</details>`;
  });
  return lists.length > 0 && html`<h2>Problems</h2>${lists}`;
}
