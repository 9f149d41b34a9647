import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkWritable, writeAtomically } from "../../batch/files/atomic-file.js";
import { explainFileError } from "../../batch/files/file-errors.js";
import { statePath } from "../../batch/files/journal.js";
import { openOutputFolder, writeInto } from "../../batch/files/output-folder.js";
import { readBytes } from "../../batch/files/read-file.js";
import { fileVersion, type Stamp, stampOf } from "../../batch/files/stamps.js";
import {
  DEFAULT_OUTPUTS,
  type FrameResult,
  findChanges,
  readResults,
  readRunRecord,
  segmentFolder,
} from "../../batch/index.js";
import { findLabels, readLabels } from "../../batch/labels/index.js";
import { RESULT_FILES } from "../../batch/results/result-layout.js";
import { type Service, withPool } from "../../batch/workers/pool.js";
import { recent } from "../../core/recent.js";
import { counted } from "../../core/wording.js";
import { availableThreads } from "../../kernels/thread-launcher.js";
import { hasThreshold } from "../../regions/index.js";
import { parseSegmenter, renameClasses, type Segmenter } from "../../segment/index.js";
import {
  type Changes,
  type FrameAddress,
  type JobProgress,
  type ModelKind,
  messageOf,
  type Status,
} from "../protocol.js";
import type { Clock } from "./clock.js";
import type { DrawnRegions } from "./drawn-regions.js";
import { confined } from "./files.js";
import type { Images } from "./images.js";
import type { LabelStore } from "./label-store.js";
import type { Masks, MeasuredMask } from "./masks.js";
import { Refusal } from "./serve.js";
import type { TrainingTask } from "./studio-training.worker.js";
import type { Study } from "./study.js";
import type { Weights } from "./weights.js";

interface Chosen {
  readonly kind: ModelKind;
  readonly model?: Segmenter;
  /** The `trainingStamp` of the labels, if it was trained on them. */
  readonly learnedFrom?: Stamp;
}

/** Kept beside the results, so that a studio that is started again still knows them, and has the full model. */
interface Memory {
  readonly full?: Chosen;
  /** The studio's last run, with the stamp of its `run.json`. Release 0.1.0 kept no such stamp. */
  readonly run?: Chosen & { readonly record?: Stamp };
}

interface Sources {
  readonly images: Images;
  readonly labels: LabelStore;
  readonly study: Study;
  readonly rois: DrawnRegions;
  readonly masks: Masks;
  readonly weights: Weights;
  readonly clock: Clock;
}

const TRAINING: Service<undefined, TrainingTask, Segmenter, JobProgress> = {
  script: new URL("./studio-training.worker.js", import.meta.url),
};

/** Of results that a command wrote, with settings that are not the page's. */
const ALL_CHANGED = { current: false, settings: true, model: true, changed: [], added: [], removed: [] };

/**
 * The long work: training the full model and measuring the folder. One job runs at a time. The results are those on
 * disk, which a run replaces only when it has all its frames.
 */
export class Runs {
  readonly path: string;
  readonly #memoryPath: string;
  readonly #recordPath: string;
  #memory: Memory = {};
  #filesVersion = "";
  /** Absent while there are no results. */
  #stamp?: Stamp;
  #job?: { progress: JobProgress; readonly stop: AbortController };
  #failure?: string;
  readonly #results = recent<FrameResult[]>(1);

  constructor(private readonly sources: Sources) {
    this.path = join(sources.images.root, "thermologit-results");
    this.#memoryPath = statePath(this.path, "studio.json");
    this.#recordPath = join(this.path, RESULT_FILES.run);
  }

  status(): Pick<Status, "job" | "jobFailure" | "hasFullModel" | "resultsStamp"> {
    const hasFullModel = !!this.#memory.full;
    return { job: this.#job?.progress, jobFailure: this.#failure, hasFullModel, resultsStamp: this.#stamp };
  }

  /** Takes in the files as they are now, unless the studio's own job is writing them. */
  look(): void {
    const version = fileVersion(this.#memoryPath) + fileVersion(this.#recordPath);
    if (this.#job || version === this.#filesVersion) return;
    this.#filesVersion = version;
    this.#memory = recall(this.#memoryPath, this.sources.images.root);
    this.#stamp = existsSync(this.#recordPath) ? stampOf(version) : undefined;
    this.sources.clock.tick();
  }

  /** The run that made the results, unless a command has written others since. It throws if there are none. */
  ownRun(): Chosen | undefined {
    if (!this.#stamp) throw new Refusal(404, "The folder has not been measured yet.");
    readRunRecord(confined(this.path, this.sources.images.root));
    const { run } = this.#memory;
    const record = stampOf(readBytes(this.#recordPath));
    return (run?.record ?? record) === record ? run : undefined;
  }

  async changes(): Promise<Changes> {
    const { full } = this.#memory;
    const run = this.#stamp ? this.ownRun() : undefined;
    const stamp = (full ?? run?.learnedFrom) && (await this.sources.labels.trainingStamp());
    const models = { full, run };
    const outdatedModels = (["full", "run"] as const).filter(
      (name) => (models[name]?.learnedFrom ?? stamp) !== stamp,
    );
    const changes = run ? await findChanges(this.sources.images.inside(), this.#options(run)) : ALL_CHANGED;
    return { ...changes, outdatedModels };
  }

  async measuredMask(address: FrameAddress): Promise<MeasuredMask> {
    const { images } = this.sources;
    const isOwn = !!this.ownRun()?.model;
    const results = await this.#results(this.#filesVersion, async () => [...readResults(this.path)]);
    const result = results.find(({ file, frame }) => file === address.image && frame === address.frame);
    const name = Object.keys(result?.outputs ?? {}).find((output) => output.startsWith("masks/"));
    if (!name) return { acceptable: false };

    const input = images.input(address.image);
    const path = confined(join(this.path, name), images.root);
    const { legend } = await findLabels([input], path);
    const { classes, measure } = readRunRecord(this.path);
    const isSameFile = result?.origin?.sources[0][1] === fileVersion(input.path);
    return {
      mask: await readLabels({ path }, legend, await images.recording(address.image)),
      foreignClasses: isOwn ? undefined : classes,
      // What a threshold has cut from a mask is still part of the class.
      acceptable: isOwn && isSameFile && !hasThreshold(measure) && !measure.minPixels,
      problem: isSameFile
        ? undefined
        : "Out of date: this file was changed or copied after its mask was measured.",
    };
  }

  /** "run" measures what has changed with the last run's model. */
  start(kind: ModelKind | "run"): void {
    if (this.#job) return;
    const stop = new AbortController();
    this.#job = { stop, progress: { kind: "measure", fraction: 0, phase: "preparing" } };
    this.#failure = undefined;
    this.sources.clock.tick();
    this.#choose(kind, stop.signal)
      .then((chosen) => this.#measure(chosen, stop.signal))
      .catch((error) => {
        if (!stop.signal.aborted) this.#failure = messageOf(explainFileError(error));
      })
      .finally(() => {
        this.#job = undefined;
        this.look();
        this.sources.clock.tick();
      });
  }

  cancel(): void {
    this.#job?.stop.abort();
  }

  async #choose(kind: ModelKind | "run", signal: AbortSignal): Promise<Chosen> {
    const { images, labels, study, masks, weights } = this.sources;
    const { full, run } = this.#memory;
    if (kind === "none") return { kind };
    if (kind === "run" || kind === "saved") {
      const chosen = kind === "run" ? run : study.savedModel && { kind, model: study.savedModel };
      if (!chosen) throw new Error("There is no such model. Choose another.");
      return chosen;
    }
    const learnedFrom = await labels.trainingStamp();
    if (kind === "quick") return { kind, model: asRead(await masks.quickModel()), learnedFrom };
    if (full?.learnedFrom === learnedFrom) return full;

    // A folder that cannot be written to shows now, not after minutes of training.
    checkWritable(confined(this.path, images.root));
    const onProgress = (progress: JobProgress) => this.#report(progress);
    onProgress({ kind: "train", fraction: 0, phase: "preparing the labelled images" });
    const task: TrainingTask = {
      ...weights.options,
      inputs: images.inside(),
      labels: labels.path,
      read: study.read,
      backbone: weights.isReady("backbone") ? weights.backboneUse : "none",
    };
    const model = await withPool(1, (pool) =>
      pool.use(TRAINING, undefined).run(task, { signal, onProgress }),
    );
    const trained = { kind, model: asRead(model), learnedFrom };
    this.#remember({ full: trained, run });
    return trained;
  }

  #options({ kind, model: own }: Chosen) {
    const { images, labels, study, rois, weights } = this.sources;
    const model = (kind === "saved" && study.savedModel) || own;
    const { above, below, ...measure } = study.regionOptions;
    return {
      ...study.fieldLog,
      ...weights.options,
      out: confined(this.path, images.root),
      takeOver: true,
      outputs: [...DEFAULT_OUTPUTS, "xlsx" as const],
      read: study.read,
      rois: rois.place,
      above,
      below,
      measure,
      // A model's class numbers are the labels', whatever these have been called since.
      model: model && renameClasses(model, labels.classes),
      corrections: model && confined(labels.path, images.root),
    };
  }

  async #measure(chosen: Chosen, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const options = this.#options(chosen);
    if (!options.model && !options.rois && !hasThreshold(options))
      throw new Error("There is nothing to measure. Choose a model, draw a region or set a threshold.");
    await segmentFolder(this.sources.images.inside(), {
      ...options,
      // Left to itself, a small run would use this thread, which saves the strokes.
      workers: availableThreads(),
      signal,
      onProgress: ({ done, fraction }) =>
        this.#report({ kind: "measure", fraction, phase: `${counted(done, "frame")} done` }),
    });
    this.#remember({
      ...this.#memory,
      run: { ...chosen, model: options.model, record: stampOf(readBytes(this.#recordPath)) },
    });
    if (options.model) writeInto(openOutputFolder(this.path), "model.json", JSON.stringify(options.model));
  }

  #report(progress: JobProgress): void {
    if (this.#job) this.#job.progress = progress;
    this.sources.clock.tick();
  }

  #remember(memory: Memory): void {
    writeAtomically(confined(this.#memoryPath, this.sources.images.root), JSON.stringify(memory));
    this.#memory = memory;
  }
}

/** Results know their model by the hash of its text, so it is always used in the form that reading it gives. */
function asRead(model: Segmenter): Segmenter {
  return parseSegmenter(JSON.stringify(model));
}

/** All of it can be made again, so a record that is missing or damaged is just forgotten. */
function recall(path: string, root: string): Memory {
  const migrated = <Kept extends Chosen>(kept?: Kept) =>
    kept?.model ? { ...kept, model: asRead(kept.model) } : kept;
  try {
    const { full, run }: Memory = JSON.parse(readFileSync(confined(path, root), "utf8"));
    return { full: migrated(full), run: migrated(run) };
  } catch {
    return {};
  }
}
