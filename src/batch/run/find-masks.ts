import { checkSomeLabels, type LabelIndex, locateLabels } from "../labels/label-files.js";
import { type SurveyedPngs, surveyOnThreads } from "../labels/survey-on-threads.js";
import { LazyList } from "../lists/lazy-list.js";
import type { BatchOptions } from "./run-batch.js";

/** The masks to measure, or the corrections, in `place`. */
export async function findMasks(
  place: string,
  { inputs: given, masks, threads, signal }: BatchOptions,
): Promise<LabelIndex & Pick<SurveyedPngs, "decoded">> {
  const inputs = LazyList.of(given);
  const located = locateLabels(inputs, place);
  const hint = " To use one mask for every frame, give its file instead of the folder.";
  if (masks !== undefined) checkSomeLabels(located, inputs, place, hint);
  const { surveys, decoded } = await surveyOnThreads(located.pngs, threads, signal);
  return { ...located, decoded, legend: located.legendFrom(surveys) };
}
