import { type Survey, surveyKey } from "../../labels/survey.js";
import type { LazyList } from "../lists/lazy-list.js";
import { errorOf, type Fault } from "../threads/faults.js";
import { InOrder } from "../threads/in-order.js";
import type { Threads } from "../threads/threads.js";

const FILES_A_TASK = 8;

/** What `surveyPngs` gives, by all cores. */
export async function surveyOnThreads(
  paths: LazyList<string>,
  threads: Threads,
  signal?: AbortSignal,
): Promise<Survey[]> {
  const runner = threads.use("survey", undefined);
  runner.expect(paths.length);
  const distinct = new Map<string, Survey>();
  const tasks = new InOrder<Survey[] | Fault>(runner.window, (outcome) => {
    signal?.throwIfAborted();
    if ("code" in outcome) throw errorOf(outcome);
    for (const survey of outcome) distinct.set(surveyKey(survey), survey);
  });
  for (let start = 0; start < paths.length; start += FILES_A_TASK)
    await tasks.add(runner.run(paths.slice(start, start + FILES_A_TASK)));
  await tasks.finish();
  return [...distinct.values()];
}
