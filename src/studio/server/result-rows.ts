import type { InputFile } from "../../batch/inputs/input-names.js";
import { type Problem, readProblems } from "../../batch/results/problems.js";
import { readResults } from "../../batch/results/read-results.js";
import type { ResultRow, Results } from "../protocol.js";

/** The part of `regions.csv` that the page shows. */
export function readResultRows(folder: string, linkedOut: readonly InputFile[]): Results {
  const rows: ResultRow[] = [];
  for (const { file, frame, regions, confidence = null, corrected } of readResults(folder)) {
    for (const region of regions) {
      const {
        classIndex,
        pixels,
        unit,
        mean = null,
        median = null,
        sd = null,
        min = null,
        max = null,
      } = region;
      const figures = { pixels, unit, mean, median, sd, min, max };
      rows.push({ image: file, frame, class: region.class, classIndex, ...figures, confidence, corrected });
    }
  }
  const problems = [...readProblems(folder)];
  const linked = linkedOut.map(({ file }) => `${file}: a link leads out of the folder`);
  return {
    rows,
    omissions: [...problems.filter(({ kind }) => kind !== "warning").map(describe), ...linked],
    warnings: problems.filter(({ kind }) => kind === "warning").map(describe),
  };
}

function describe({ file, frames, reason }: Problem): string {
  return `${file}${frames ? `, frames ${frames.join(" to ")}` : ""}: ${reason}`;
}
