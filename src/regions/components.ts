import type { LabelMap, Size } from "../labels/label-map.js";
import { complement, countPixels, paintRuns, type Run, type Runs, runsByClass } from "../labels/runs.js";

/**
 * The connected parts of a set of pixels, in reading order of their first pixels, by union-find over runs.
 * With `connectivity` 8, pixels that share only a corner are joined.
 */
export function connectedParts(runs: Runs, connectivity: 4 | 8 = 8): Runs[] {
  const reach = connectivity === 8 ? 1 : 0;
  const parents = new Int32Array(runs.length);
  const rootOf = (run: number): number => {
    let at = run;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  };

  for (let run = 0, first = 0; run < runs.length; run++) {
    parents[run] = run;
    const { y, start, end } = runs[run];
    while (runs[first].y < y - 1 || (runs[first].y < y && runs[first].end + reach <= start)) first++;
    for (let above = first; runs[above].y < y && runs[above].start < end + reach; above++) {
      const a = rootOf(above);
      const b = rootOf(run);
      parents[Math.max(a, b)] = Math.min(a, b);
    }
  }

  const parts: Run[][] = [];
  const partOfRoot = new Int32Array(runs.length);
  for (let run = 0; run < runs.length; run++) {
    const root = rootOf(run);
    if (root === run) partOfRoot[run] = parts.push([]) - 1;
    parts[partOfRoot[root]].push(runs[run]);
  }
  return parts;
}

/** The pockets that a set of pixels cuts off from the frame's border. */
export function holesOf(runs: Runs, size: Size): Runs[] {
  const onBorder = ({ y, start, end }: Run) =>
    y === 0 || y === size.height - 1 || start === 0 || end === size.width;
  // A wall that is joined at corners is tight only if what it holds in is not.
  return connectedParts(complement(runs, size), 4).filter((pocket) => !pocket.some(onBorder));
}

/** A copy of `mask` in which the holes of one class, up to `maxPixels` each, belong to it. */
export function fillHoles(mask: LabelMap, classIndex: number, maxPixels = Infinity): LabelMap {
  const holes = holesOf(runsByClass(mask)[classIndex] ?? [], mask);
  const small = holes.filter((hole) => countPixels(hole) <= maxPixels);
  return repainted(mask, small, classIndex);
}

/** A copy of `mask` in which the parts of one class that have fewer than `minPixels` are class 0. */
export function removeSmallParts(mask: LabelMap, classIndex: number, minPixels: number): LabelMap {
  const parts = connectedParts(runsByClass(mask)[classIndex] ?? []);
  const small = parts.filter((part) => countPixels(part) < minPixels);
  return repainted(mask, small, 0);
}

function repainted({ width, height, indexes }: LabelMap, areas: readonly Runs[], index: number): LabelMap {
  const copy = { width, height, indexes: new Uint8Array(indexes) };
  for (const area of areas) paintRuns(copy, area, index);
  return copy;
}
