import { isDeepStrictEqual } from "node:util";
import type { Outputs } from "../files/journal.js";
import { mapInOrder } from "../workers/in-order.js";
import type { Pool, Service } from "../workers/pool.js";
import { type Entry, type FrameResult, isResult } from "./entries.js";
import { partNamer } from "./read-results.js";
import { UNNUMBERED } from "./result-layout.js";

const NUMBERING: Service<string, FrameResult, Outputs> = {
  script: new URL("./number-pictures.worker.js", import.meta.url),
  handful: 16,
  load: async () => (await import("./number-pictures.js")).pictureNumberer,
};

/**
 * Passes on a run's entries, having made the overlays and instance maps that show their parts' numbers. A part keeps
 * its number through a series, so only here, with the frames in order, are the numbers known. `record` takes each
 * entry that has gained files.
 */
export function numberParts(
  entries: AsyncIterable<Entry>,
  folder: string,
  pool: Pool,
  record: (entry: Entry) => Entry,
): AsyncIterable<Entry> {
  const runner = pool.use(NUMBERING, folder);
  const withFinalNumbers = partNamer();
  let tasks = 0;
  return mapInOrder(entries, runner.window, async (entry) => {
    if (!isResult(entry) || entry.order === undefined || entry.isMap) return entry;
    const named = withFinalNumbers(entry);
    const numbers = named.regions.map(({ part = 0, partInFrame = part }) => [partInFrame, part]);
    const hasPictures = Object.keys(entry.outputs).some((name) => name.startsWith(UNNUMBERED));
    if (!hasPictures || isDeepStrictEqual(numbers, entry.numbers)) return entry;
    runner.expect(++tasks);
    return record({ ...entry, numbers, outputs: { ...entry.outputs, ...(await runner.run(named)) } });
  });
}
