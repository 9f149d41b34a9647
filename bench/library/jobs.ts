// Runs in Node and in Chromium alike, on the built package.

import { scoreMasks } from "thermologit/labels";
import { infer } from "thermologit/logistic";
import { boundaryChart, renderOverlay, renderSvg } from "thermologit/plot";
import { measureRegions } from "thermologit/regions";
import { score } from "thermologit/score";
import {
  findRegion,
  parseSegmenter,
  segmentFrame,
  simulateScenes,
  trainSegmenter,
} from "thermologit/segment";
import { fitTable, readTable } from "thermologit/table";
import { readFrame } from "thermologit/thermal";
import { correlated } from "../fitting/problems.js";
import { FORMULA, simulateStudy } from "../tables/simulated-study.js";
import { medianMilliseconds } from "../timing.js";

/** What the jobs cannot make themselves. */
export interface Inputs {
  /** Camera files in base 64, by the name of their row. */
  readonly files: Readonly<Record<string, string>>;
  /** The text of a default model. */
  readonly model?: string;
}

type Jobs = Record<string, () => unknown>;

/** At `size` 1, frames of 240 × 180 and tables of 10,000 rows. */
function jobsAt(size: number, model?: string): Jobs {
  const examples = simulateScenes(4, { width: 4 * Math.round(60 * Math.sqrt(size)), seed: 11 });
  const [{ frame, labels }] = examples;
  const quick = trainSegmenter(examples, { quick: true });
  const full = model === undefined ? undefined : parseSegmenter(model);
  const rows = 10_000 * size;
  const [wide, flat] = [20, 2].map((columns) => correlated({ rows, columns, seed: 12 }));
  const lines = Array.from({ length: rows }, (_, row) =>
    wide.X.data.subarray(20 * row, 20 * row + 20).join(),
  );
  const csv = new TextEncoder().encode(lines.join("\n"));
  const study = simulateStudy(rows);
  const options = { formula: FORMULA, intervals: "wald" } as const;
  const tableModel = fitTable(study, options).model;
  const fitted = infer(flat.X, flat.y).model;
  return {
    "readTable, 20 columns": () => readTable(csv),
    "infer, 20 columns": () => infer(wide.X, wide.y),
    "fitTable, a formula of 39 columns": () => fitTable(study, options),
    "fitTable, validated": () => fitTable(study, { ...options, validate: true }),
    "score, every row": () => score(tableModel, study),
    "boundaryChart as SVG": () => renderSvg(boundaryChart(flat.X, flat.y, { model: fitted })),
    "trainSegmenter, quick, 4 frames": () => trainSegmenter(examples, { quick: true }),
    "segmentFrame, quick model": () => segmentFrame(quick, frame),
    ...(full && { "segmentFrame, default model": () => segmentFrame(full, frame) }),
    findRegion: () => findRegion(frame),
    measureRegions: () => measureRegions(frame, labels),
    scoreMasks: () => scoreMasks([{ mask: labels, labels }]),
    renderOverlay: () => renderOverlay(frame, labels),
  };
}

async function timeEach(jobs: Jobs): Promise<Record<string, number>> {
  const times: Record<string, number> = {};
  for (const [name, job] of Object.entries(jobs)) {
    const first = await medianMilliseconds(job, 1);
    times[name] = first > 1000 ? first : await medianMilliseconds(job, first > 100 ? 5 : 21);
  }
  return times;
}

/** Milliseconds by job: for small inputs, for ten times larger ones, and for the files. */
export async function timeJobs({ files, model }: Inputs) {
  const readers = Object.entries(files).map(([name, base64]) => {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    return [name, () => readFrame(bytes)];
  });
  return {
    small: await timeEach(jobsAt(1, model)),
    large: await timeEach(jobsAt(10, model)),
    files: await timeEach(Object.fromEntries(readers)),
  };
}
