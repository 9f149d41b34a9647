import { distinctSurveys, type Survey } from "../../labels/survey.js";
import type { LazyList } from "../lists/lazy-list.js";
import { errorOf, type Fault } from "../threads/faults.js";
import { InOrder } from "../threads/in-order.js";
import type { Threads } from "../threads/threads.js";
import type { DecodedPng } from "./read-labels.js";

const FILES_A_TASK = 8;
/** Room for about a thousand masks of 640 × 480. Any others are decoded again when their frames come. */
const MOST_KEPT_BYTES = 4 * 2 ** 20;
const OVERHEAD_BYTES = 1500;

export interface SurveyedPngs {
  readonly surveys: Survey[];
  /** By path, the first of the files. */
  readonly decoded: ReadonlyMap<string, DecodedPng>;
}

/** Finds the paints in a folder's PNGs on all cores. */
export async function surveyOnThreads(
  paths: LazyList<string>,
  threads: Threads,
  signal?: AbortSignal,
): Promise<SurveyedPngs> {
  const runner = threads.use("survey", undefined);
  runner.expect(paths.length);
  const [distinct, decoded] = [distinctSurveys(), new Map<string, DecodedPng>()];
  let bytes = 0;
  const tasks = new InOrder<DecodedPng[] | Fault>(runner.window, (outcome) => {
    signal?.throwIfAborted();
    if ("code" in outcome) throw errorOf(outcome);
    for (const png of outcome) {
      distinct.add(png.labels.survey);
      bytes += png.labels.runs.byteLength + OVERHEAD_BYTES;
      if (bytes <= MOST_KEPT_BYTES) decoded.set(png.path, png);
    }
  });
  for (let start = 0; start < paths.length; start += FILES_A_TASK)
    await tasks.add(runner.run(paths.slice(start, start + FILES_A_TASK)));
  await tasks.finish();
  return { surveys: distinct.all(), decoded };
}
