import { isDeepStrictEqual } from "node:util";
import { VERSION } from "../../core/version.js";
import { type Inputs, listInputs } from "../inputs/list-inputs.js";
import { readEntries } from "../results/read-results.js";
import { type RunRecord, readRunRecord } from "../results/run-record.js";
import { recipeOf } from "./describe-run.js";
import type { MeasureFolderOptions, SegmentFolderOptions } from "./options.js";
import { planRun } from "./plan.js";

/** How a folder's results differ from those that a run would give now. Images go by their `file`. */
export interface Changes {
  /** True if nothing differs. */
  readonly current: boolean;
  /** An option differs, or the version of the software. */
  readonly settings: boolean;
  readonly model: boolean;
  /** The image is another now, or its labels, its drawn regions or its row of the field log. */
  readonly changed: string[];
  readonly added: string[];
  readonly removed: string[];
}

/**
 * Compares the finished run in `options.out` with the inputs as they are now, and writes nothing. Give the options
 * of `segmentFolder` or `measureFolder`. Without a `model`, the models are not compared.
 */
export async function findChanges(
  given: Inputs,
  options: SegmentFolderOptions & MeasureFolderOptions,
): Promise<Changes> {
  const recorded = readRunRecord(options.out);
  const { labels, corrections, model, find } = options;
  const canMeasure = labels ?? options.rois ?? options.above ?? options.below;
  const measures =
    canMeasure !== undefined && (labels !== undefined || (recorded.command === "measure" && !model && !find));
  const inputs = listInputs(given, { labels: labels ?? corrections, metadata: options.metadata });
  const plan = await planRun(inputs, { ...options, command: measures ? "measure" : "segment" });
  const { run } = plan.setup;

  const inputOf = new Map(plan.inputs.map((input) => [input.file, input]));
  const [measured, changed] = [new Set<string>(), new Set<string>()];
  for (const { file, frame, origin, fields } of readEntries(options.out)) {
    measured.add(file);
    const input = inputOf.get(file);
    if (!input || !origin || recorded.version !== VERSION) continue;
    const now = plan.jobFor(input, frame).origin;
    const facts = [now, origin].map(({ sources, labels, read }) => JSON.stringify([sources, labels, read]));
    // A correction's classes are placed among the model's, so without that they cannot be compared.
    const isOtherLegend = now.legend !== origin.legend && (model !== undefined || !recorded.model);
    if (facts[0] !== facts[1] || isOtherLegend || !isDeepStrictEqual(fields, input.fields)) changed.add(file);
  }
  const settingsOf = (record: RunRecord) =>
    recipeOf({
      ...record,
      model: undefined,
      classes: [],
      find: recorded.model && !find ? undefined : record.find,
    });
  const changes = {
    settings: settingsOf(run) !== settingsOf(recorded),
    model: model !== undefined && run.model?.sha256 !== recorded.model?.sha256,
    changed: [...changed],
    added: recorded.shard ? [] : [...inputOf.keys()].filter((file) => !measured.has(file)),
    removed: [...measured].filter((file) => !inputOf.has(file)),
  };
  const count = changes.changed.length + changes.added.length + changes.removed.length;
  return { current: !changes.settings && !changes.model && count === 0, ...changes };
}
