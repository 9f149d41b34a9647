import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../core/input-error.js";
import {
  type Comparison,
  compareMask,
  decodeLabels,
  formatClassNames,
  poolComparisons,
  type Scores,
} from "../../labels/index.js";
import { atFile } from "../file-errors.js";
import { type InputFile, withoutExtension } from "../inputs/input-names.js";
import { alignClasses, renumber } from "../labels/align-classes.js";
import {
  checkSomeLabels,
  findLabels,
  listFiles,
  masksIn,
  readBytes,
  readLabels,
  surveyPngs,
} from "../labels/label-files.js";
import { CLASSES_FILE } from "../results/result-layout.js";

export interface FolderScores extends Scores {
  /** Neither kind counts towards the scores. */
  readonly masksWithoutLabels: readonly string[];
  readonly labelsWithoutMasks: readonly string[];
  readonly notes: readonly string[];
}

/** Scores a mask, a folder of masks, or the masks in a folder of results, against labels of the same names. */
export function scoreFolders(masksPath: string, labelsPath: string): FolderScores {
  const { folder, masks } = listMasks(masksPath);
  const found = findLabels(masks, labelsPath, { inputsMayBeLabels: true });
  checkSomeLabels(found, masks, labelsPath);
  const { legend } = found;
  const scored = masks.filter((mask) => found.labelOf(mask, 0));
  const maskLegend = surveyPngs(
    scored,
    join(folder, CLASSES_FILE),
    formatClassNames(legend.classes, legend.paints),
  );
  const { classes, indexes } = alignClasses(maskLegend.classes, legend.classes);

  const comparisons: Comparison[] = [];
  const masksWithoutLabels: string[] = [];
  for (const input of masks) {
    const label = found.labelOf(input, 0);
    if (!label) {
      masksWithoutLabels.push(input.stem);
      continue;
    }
    const mask = decodeLabels(readBytes(input.path), { name: input.path, legend: maskLegend });
    const labels = renumber(readLabels(label, legend, mask), indexes);
    comparisons.push(compareMask({ name: input.stem, mask, labels }));
  }
  const scores = poolComparisons(comparisons, { classes });
  return { ...scores, masksWithoutLabels, labelsWithoutMasks: found.unmatched, notes: legend.notes };
}

function listMasks(path: string): { folder: string; masks: InputFile[] } {
  const named = (file: { path: string; file: string }) => ({ ...file, stem: withoutExtension(file.file) });
  if (!atFile(path, () => statSync(path).isDirectory())) {
    return { folder: dirname(path), masks: [named({ path, file: basename(path) })] };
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
