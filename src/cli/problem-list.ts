import type { Problem } from "../batch/results/problems.js";
import { sum } from "../core/sum.js";
import { shortList } from "../core/wording.js";
import { warn } from "./terminal.js";

/** Failures come last, where they are seen. */
const HEADINGS = { warning: "Warning for", skipped: "Skipped", failed: "Failed:" };
const MOST_NAMED = { warning: 3, skipped: 3, failed: 20 };

interface Group {
  readonly first: Problem;
  readonly places: string[];
  count: number;
}

/** Problems for the terminal. Files with the same trouble are named together. */
export class ProblemList {
  readonly #groups = new Map<string, Group>();

  /** `mostNamed` is the most failed files to name for one reason. */
  constructor(private readonly mostNamed = MOST_NAMED.failed) {}

  add(problem: Problem): void {
    const key = `${problem.kind} ${problem.reason}`;
    const group = this.#groups.get(key) ?? { first: problem, places: [], count: 0 };
    const most = problem.kind === "failed" ? this.mostNamed : MOST_NAMED[problem.kind];
    if (group.count++ < most) group.places.push(describePlace(problem));
    this.#groups.set(key, group);
  }

  /** `afterKind` hears how many problems of each kind the groups that were shown stand for. */
  print(mostGroups = Infinity, afterKind?: (kind: Problem["kind"], shown: number) => void): void {
    for (const kind of ["warning", "skipped", "failed"] as const) {
      const groups = [...this.#groups.values()]
        .filter(({ first }) => first.kind === kind)
        .slice(0, mostGroups);
      for (const { first, places, count } of groups) {
        const text = first.remedy ? `${first.reason}.\n  ${first.remedy}` : first.reason;
        warn(`${HEADINGS[kind]} ${shortList(places, places.length, String, count)}: ${text}`);
      }
      afterKind?.(kind, sum(groups.map(({ count }) => count)));
    }
  }
}

function describePlace({ file, frames }: Problem): string {
  if (!frames) return file;
  return frames[0] === frames[1] ? `${file} (frame ${frames[0]})` : `${file} (frames ${frames.join(" to ")})`;
}
