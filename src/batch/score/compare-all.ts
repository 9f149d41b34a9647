import { distinctSurveys } from "../../labels/survey.js";
import type { InputFile } from "../inputs/input-names.js";
import type { LocatedLabels } from "../labels/label-files.js";
import { surveyOnThreads } from "../labels/survey-on-threads.js";
import { LazyList } from "../lists/lazy-list.js";
import { errorOf, type Fault } from "../threads/faults.js";
import { InOrder } from "../threads/in-order.js";
import type { Threads } from "../threads/threads.js";
import type { CodeComparison } from "./compare-files.js";

/** Compares each mask with its labels on all cores, and works out the labels' classes on the way. */
export async function compareAll(masks: LazyList<InputFile>, found: LocatedLabels, threads: Threads) {
  threads.warmUp("compare", masks.length);
  // Polygons cannot be drawn before the classes have their numbers.
  const early = found.hasPolygons
    ? found.legendFrom((await surveyOnThreads(found.pngs, threads)).surveys)
    : undefined;
  const runner = threads.use("compare", { legend: early });
  const [maskSurveys, labelSurveys] = [distinctSurveys(), distinctSurveys()];
  const compared: CodeComparison[] = [];
  const tasks = new InOrder<CodeComparison | Fault>(runner.window, (outcome) => {
    if ("code" in outcome) throw errorOf(outcome);
    const { mask, labels, counts } = outcome;
    compared.push({
      mask: maskSurveys.add(mask),
      labels: labels && labelSurveys.add(labels),
      counts,
    });
  });
  const seen = new Set<string>();
  for (const mask of masks) {
    const label = found.labelOf(mask, 0);
    if (!label) continue;
    seen.add(label.path);
    await tasks.add(runner.run({ mask: mask.path, label }));
  }
  await tasks.finish();
  // Labels without a mask have a say in the classes too.
  const others = early ? LazyList.of([]) : found.pngs.filter((path) => !seen.has(path));
  for (const survey of (await surveyOnThreads(others, threads)).surveys) labelSurveys.add(survey);
  return { compared, legend: early ?? found.legendFrom(labelSurveys.all()), maskSurveys: maskSurveys.all() };
}
