import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../core/input-error.js";
import { formatClassNames, poolComparisons, type Scores } from "../../labels/index.js";
import { classesOfCodes } from "../../labels/legend.js";
import { overlapsOf, type PairCount } from "../../labels/score.js";
import { distinctSurveys } from "../../labels/survey.js";
import { atFile } from "../file-errors.js";
import { type InputFile, withoutExtension } from "../inputs/input-names.js";
import { alignClasses } from "../labels/align-classes.js";
import {
  checkSomeLabels,
  folderLegend,
  type LocatedLabels,
  locateLabels,
  masksIn,
} from "../labels/label-files.js";
import { listFiles } from "../labels/list-files.js";
import { surveyOnThreads } from "../labels/survey-on-threads.js";
import { LazyList } from "../lists/lazy-list.js";
import { CLASSES_FILE } from "../results/result-layout.js";
import { errorOf, type Fault } from "../threads/faults.js";
import { InOrder } from "../threads/in-order.js";
import { type Threads, withThreads } from "../threads/threads.js";
import type { CodeComparison } from "./compare-files.js";

export interface FolderScores extends Scores {
  /** Neither kind counts towards the scores. */
  readonly masksWithoutLabels: readonly string[];
  readonly labelsWithoutMasks: readonly string[];
  readonly notes: readonly string[];
}

/** Scores a mask, a folder of masks, or the masks in a folder of results, against labels of the same names. */
export async function scoreFolders(masksPath: string, labelsPath: string): Promise<FolderScores> {
  const { folder, masks } = listMasks(masksPath);
  const found = locateLabels(masks, labelsPath, { inputsMayBeLabels: true });
  checkSomeLabels(found, masks, labelsPath);
  const scored = masks.filter((mask) => found.labelOf(mask, 0) !== undefined);
  const { compared, legend, maskSurveys } = await withThreads(undefined, (threads) =>
    compareAll(scored, found, threads),
  );
  const maskLegend = folderLegend(
    maskSurveys,
    join(folder, CLASSES_FILE),
    formatClassNames(legend.classes, legend.paints),
  );
  const { classes, indexes } = alignClasses(maskLegend.classes, legend.classes);

  const comparisons = compared.map(({ mask, labels, counts }, place) => {
    const [guesses, truths] = [classesOfCodes(mask, maskLegend), labels && classesOfCodes(labels, legend)];
    const byClass = counts.map(([guess, code, count]): PairCount => {
      const truth = truths?.get(code) ?? code;
      return [guesses.get(guess) ?? guess, indexes[truth] ?? truth, count];
    });
    return { name: scored.at(place).stem, overlaps: overlapsOf(byClass) };
  });
  return {
    ...poolComparisons(comparisons, { classes }),
    masksWithoutLabels: Array.from(
      masks.filter((mask) => !found.labelOf(mask, 0)),
      ({ stem }) => stem,
    ),
    labelsWithoutMasks: [...found.unmatched],
    notes: legend.notes,
  };
}

async function compareAll(masks: LazyList<InputFile>, found: LocatedLabels, threads: Threads) {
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

function listMasks(path: string): { folder: string; masks: LazyList<InputFile> } {
  const named = ({ path, file }: { path: string; file: string }) => ({
    path,
    file,
    stem: withoutExtension(file),
  });
  if (!atFile(path, () => statSync(path).isDirectory())) {
    return { folder: dirname(path), masks: LazyList.of([named({ path, file: basename(path) })]) };
  }
  const folder = masksIn(path);
  const masks = listFiles(folder, /\.png$/i).map(named);
  if (masks.length > 0) return { folder, masks };
  throw new InputError("no-inputs", {
    at: { file: path },
    problem: "there are no PNG masks here",
    remedy: "Give the folder that `thermologit segment` wrote, or another folder of masks.",
  });
}
