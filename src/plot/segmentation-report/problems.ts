import { formatCount } from "../../core/wording.js";
import { frameTitle } from "../format-regions.js";
import { type Html, html, htmlTable } from "../html.js";
import type { ReportProblem } from "./input.js";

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
