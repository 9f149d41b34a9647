import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../core/input-error.js";
import { formatClassNames, poolComparisons, type Scores } from "../../labels/index.js";
import { classesOfCodes } from "../../labels/legend.js";
import { overlapsOf, type PairCount } from "../../labels/score.js";
import { atFile } from "../file-errors.js";
import { type InputFile, withoutExtension } from "../inputs/input-names.js";
import { masksIn } from "../inputs/own-results.js";
import { alignClasses } from "../labels/align-classes.js";
import { checkSomeLabels, folderLegend, locateLabels } from "../labels/label-files.js";
import { listFiles } from "../labels/list-files.js";
import { LazyList } from "../lists/lazy-list.js";
import { CLASSES_FILE } from "../results/result-layout.js";
import { withThreads } from "../threads/threads.js";
import { compareAll } from "./compare-all.js";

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
