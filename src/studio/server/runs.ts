import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { writeAtomically } from "../../batch/atomic-file.js";
import { explainFileError } from "../../batch/file-errors.js";
import { openOutputFolder, statePath, writeInto } from "../../batch/output-folder.js";
import { type Service, withPool } from "../../batch/pool.js";
import { DEFAULT_OUTPUTS } from "../../batch/results/result-layout.js";
import { readRunRecord } from "../../batch/results/run-record.js";
import { runBatch } from "../../batch/run/run-batch.js";
import { type Stamp, stampOf } from "../../batch/stamps.js";
import { withThreads } from "../../batch/threads/threads.js";
import { counted } from "../../core/wording.js";
import { parseSegmenter, type Segmenter } from "../../segment/index.js";
import type { JobProgress, ModelKind, Status } from "../protocol.js";
import { messageOf } from "../protocol.js";
import { confined } from "./files.js";
import type { TrainingTask } from "./full-model.worker.js";
import type { Images } from "./images.js";
import type { LabelStore } from "./label-store.js";
import type { QuickModel } from "./quick-model.js";
import { Refusal } from "./serve.js";

interface Trained {
  readonly kind: ModelKind;
  readonly model: Segmenter;
  readonly learnedFrom: Stamp;
}

/** Kept beside the results, so that a studio that is started again still has them, and the full model. */
interface Memory {
  readonly full?: Trained;
  readonly run?: Trained & { readonly id: number; readonly corrections: Stamp };
}

interface Sources {
  readonly images: Images;
  readonly labels: LabelStore;
  readonly quick: QuickModel;
}

const MEMORY_FILE = "studio.json";

const TRAINING: Service<undefined, TrainingTask, Segmenter, JobProgress> = {
  script: new URL("./full-model.worker.js", import.meta.url),
};

/** The long work: training the full model and measuring the folder. One job runs at a time. */
export class Runs {
  readonly path: string;
  #memory: Memory;
  #job?: { progress: JobProgress; readonly stop: AbortController };
  #failure?: string;

  constructor(
    private readonly sources: Sources,
    private readonly nextVersion: () => number,
  ) {
    this.path = join(sources.images.root, "thermologit-results");
    this.#memory = recall(statePath(this.path, MEMORY_FILE), sources.images.root);
  }

  status(): Pick<Status, "job" | "jobFailure" | "fullModel" | "run"> {
    const { full, run } = this.#memory;
    const revision = (full ?? run) && this.#trainingStamp();
    return {
      job: this.#job?.progress,
      jobFailure: this.#failure,
      fullModel: full && { outdated: full.learnedFrom !== revision },
      run: run && {
        id: run.id,
        model: run.kind,
        outdated: run.learnedFrom !== revision,
        lacksCorrections: run.corrections !== this.#correctionsStamp(),
      },
    };
  }

  lastModel(): Segmenter | undefined {
    return this.#memory.run?.model;
  }

  finishedFolder(): string {
    if (!this.#memory.run) throw new Refusal(404, "The folder has not been measured yet.");
    // It throws if the results have been removed, or another run into this folder has broken off.
    readRunRecord(confined(this.path, this.sources.images.root));
    return this.path;
  }

  /** "run" measures again with the last run's model, which takes in the corrections made since. */
  start(model: ModelKind | "run"): void {
    if (this.#job) return;
    const stop = new AbortController();
    this.#job = { stop, progress: { kind: "measure", fraction: 0, phase: "" } };
    this.#failure = undefined;
    this.nextVersion();
    this.#choose(model, stop.signal)
      .then((trained) => this.#measure(trained, stop.signal))
      .catch((error) => {
        if (!stop.signal.aborted) this.#failure = messageOf(explainFileError(error));
      })
      .finally(() => {
        this.#job = undefined;
        this.nextVersion();
      });
  }

  cancel(): void {
    this.#job?.stop.abort();
  }

  async #choose(kind: ModelKind | "run", signal: AbortSignal): Promise<Trained> {
    const { full, run } = this.#memory;
    // A folder that cannot be written to shows now, not after minutes of training.
    this.#remember(this.#memory);
    const learnedFrom = this.#trainingStamp();
    if (kind === "run" && run) return run;
    if (kind !== "full") return { kind: "quick", model: await this.sources.quick.model(), learnedFrom };
    if (full?.learnedFrom === learnedFrom) return full;

    const { images, labels } = this.sources;
    const onProgress = (progress: JobProgress) => this.#report(progress);
    onProgress({ kind: "train", fraction: 0, phase: "preparing the labelled images" });
    const task = { inputs: images.inside(), labels: labels.path, read: images.read };
    const model = await withPool(1, (pool) =>
      pool.use(TRAINING, undefined).run(task, { signal, onProgress }),
    );
    const trained = { kind, model, learnedFrom };
    this.#remember({ full: trained, run });
    return trained;
  }

  async #measure(trained: Trained, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const { images, labels } = this.sources;
    const { full } = this.#memory;
    const corrections = this.#correctionsStamp();
    // A run that is cut short leaves no results to show.
    this.#remember({ full });
    writeInto(openOutputFolder(this.path), "model.json", JSON.stringify(trained.model));
    // Left to itself, a small run would use this thread, which saves the strokes.
    await withThreads(availableParallelism(), (threads) =>
      runBatch({
        inputs: images.inside(),
        out: this.path,
        model: trained.model,
        corrections: confined(labels.path, images.root),
        outputs: [...DEFAULT_OUTPUTS, "xlsx"],
        read: images.read,
        threads,
        signal,
        onProgress: ({ done, fraction }) =>
          this.#report({ kind: "measure", fraction, phase: `${counted(done, "frame")} done` }),
      }),
    );
    this.#remember({ full, run: { ...trained, id: this.nextVersion(), corrections } });
  }

  #report(progress: JobProgress): void {
    if (this.#job) this.#job.progress = progress;
    this.nextVersion();
  }

  #remember(memory: Memory): void {
    writeAtomically(
      confined(statePath(this.path, MEMORY_FILE), this.sources.images.root),
      JSON.stringify(memory),
    );
    this.#memory = memory;
    this.nextVersion();
  }

  #trainingStamp(): Stamp {
    const { images, labels } = this.sources;
    return stampOf(JSON.stringify([labels.classes, images.read, labels.stampOf(labels.labelled())]));
  }

  #correctionsStamp(): Stamp {
    const { labels } = this.sources;
    return labels.stampOf(labels.labelled().filter(({ complete }) => complete));
  }
}

/** All of it can be made again, so a record that is missing, damaged or of another version is just forgotten. */
function recall(path: string, root: string): Memory {
  try {
    const memory: Memory = JSON.parse(readFileSync(confined(path, root), "utf8"));
    for (const trained of [memory.full, memory.run])
      if (trained) parseSegmenter(JSON.stringify(trained.model));
    return memory;
  } catch {
    return {};
  }
}
