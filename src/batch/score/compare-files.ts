import { codeRuns } from "../../labels/code-runs.js";
import { checkSameSize, type Legend } from "../../labels/index.js";
import { packLabels } from "../../labels/packed-labels.js";
import { countPairs, type PairCount } from "../../labels/score.js";
import type { Survey } from "../../labels/survey.js";
import { readBytes } from "../file-pieces.js";
import type { LabelFile } from "../labels/match-labels.js";
import { readLabels } from "../labels/read-labels.js";
import { type Fault, faultOf } from "../threads/faults.js";

export interface FilePair {
  readonly mask: string;
  readonly label: LabelFile;
}

/**
 * How often each of a mask's codes meets each of its labels'. Which class a code stands for depends on the whole
 * folder, so that is left for later, and no file has to be decoded twice.
 */
export interface CodeComparison {
  readonly mask: Survey;
  /** Absent if the labels' codes are their classes already. */
  readonly labels?: Survey;
  readonly counts: readonly PairCount[];
}

/** `legend` is that of the labels. It is needed if some of them are polygons. */
export function fileComparer({
  legend,
}: {
  readonly legend?: Legend;
}): (pair: FilePair) => CodeComparison | Fault {
  return (pair) => {
    try {
      const mask = packLabels(readBytes(pair.mask), pair.mask);
      if (legend) {
        const { indexes } = readLabels(pair.label, legend, mask);
        return { mask: mask.survey, counts: countPairs(mask.runs, codeRuns(indexes)) };
      }
      const labels = packLabels(readBytes(pair.label.path), pair.label.path);
      checkSameSize(labels, mask, pair.label.path);
      return { mask: mask.survey, labels: labels.survey, counts: countPairs(mask.runs, labels.runs) };
    } catch (error) {
      return faultOf(error, pair.mask);
    }
  };
}
