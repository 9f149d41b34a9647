// Light work on every row, in parallel, and if the rows have yet to be copied, while that goes on.
import type { Kernels } from "../../kernels/instance.js";
import { runTasks } from "../../kernels/threads.js";
import type { Design } from "./design.js";
import type { PendingDesign } from "./load.js";

/** Has kernels work on rows `from` up to `to`. A part's rows come in order, perhaps over several calls. */
export type RowWork = (kernels: Kernels, from: number, to: number, part: number) => void;

const ENTRIES_A_PART = 100_000;
const MOST_PARTS = 8;
const ENTRIES_A_ROUND = 2 ** 19;

/** For work on every `step`th row. Each part may keep a few numbers a column, which must stay small beside its work. */
export function countParts({ data, columns }: Design, step = 1): number {
  const parts = Math.floor(data.length / step / Math.max(ENTRIES_A_PART, 32 * columns));
  return Math.max(1, Math.min(parts, MOST_PARTS));
}

/**
 * Splits the rows into equal parts. Pending rows are fetched in rounds, a slice of each part at a time. Other
 * threads meanwhile work on the slices before, and touch those after, since the first use of a page costs ten
 * times as much as copying into it.
 */
export function forEachPart({ design, fetchRows }: PendingDesign, parts: number, work: RowWork): void {
  const { rows, columns, data } = design;
  const rowBytes = columns * data.BYTES_PER_ELEMENT;
  const rounds = fetchRows ? Math.ceil((data.length + 1) / ENTRIES_A_ROUND) : 1;
  const start = (part: number, round: number) =>
    Math.floor((rows * (part * rounds + Math.min(round, rounds))) / (parts * rounds));
  const fetchRound = (round: number) => {
    for (let part = 0; part < parts; part++) fetchRows?.(start(part, round), start(part, round + 1));
  };
  fetchRound(0);
  for (let round = 0; round < rounds; round++) {
    const describe = (kernels: Kernels, part: number) => {
      work(kernels, start(part, round), start(part, round + 1), part);
      const [from, to] = [start(part, round + 2), start(part, round + 3)];
      if (from < to) kernels.touchPages(data.byteOffset + from * rowBytes, (to - from) * rowBytes);
    };
    runTasks(parts, describe, () => fetchRound(round + 1));
  }
}
