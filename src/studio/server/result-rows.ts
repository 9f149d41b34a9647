import { readProblems, readResults } from "../../batch/results.js";
import type { ResultRow, Results } from "../protocol.js";

/** The part of `regions.csv` that the page shows. */
export function readResultRows(folder: string): Results {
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
  const omissions = [...readProblems(folder)]
    .filter(({ kind }) => kind !== "warning")
    .map(
      ({ file, frames, reason }) => `${file}${frames ? `, frames ${frames.join(" to ")}` : ""}: ${reason}`,
    );
  return { rows, omissions };
}
