import { Pool, type Service } from "../../batch/workers/pool.js";
import { recent } from "../../core/recent.js";
import { inSharedMemory } from "../../core/shared-memory.js";
import type { LabelMap } from "../../labels/index.js";
import type { Example, Segmenter } from "../../segment/index.js";
import type { FrameAddress, LabelSummary, MaskDetails, MaskRequest, Packet } from "../protocol.js";
import type { DrawnRegions } from "./drawn-regions.js";
import { type Features, MOST_EXAMPLES_WITH_FEATURES } from "./features.js";
import { passInputError } from "./files.js";
import type { Images } from "./images.js";
import type { LabelStore } from "./label-store.js";
import type { FoundMask, MaskTask, SegmentTask, TrainingSet } from "./studio-masks.worker.js";
import type { Study } from "./study.js";

/** The quick model's frames stay in memory, so past this many it keeps to the most recently painted. */
const MOST_EXAMPLES = 200;

const MASKS: Service<undefined, MaskTask | TrainingSet, FoundMask | Segmenter> = {
  script: new URL("./studio-masks.worker.js", import.meta.url),
};

/** A frame's mask in the folder of results. */
export interface MeasuredMask {
  readonly mask?: LabelMap;
  /** Those of a command's results need not be the labels' classes. */
  readonly foreignClasses?: readonly string[];
  readonly acceptable: boolean;
  readonly problem?: string;
}

/**
 * The masks on the screen: by the saved model if that is chosen, and else by the quick one. The quick model is
 * trained when it is asked for, so strokes that come meanwhile are learned together.
 */
export class Masks {
  readonly #worker = new Pool(1).use(MASKS, undefined);
  readonly #examples = recent<Example>(2 * MOST_EXAMPLES);

  constructor(
    private readonly images: Images,
    private readonly labels: LabelStore,
    private readonly study: Study,
    private readonly rois: DrawnRegions,
    private readonly features: Features,
  ) {}

  async find(request: MaskRequest, measured?: MeasuredMask): Promise<Packet<MaskDetails>> {
    const { foreignClasses, acceptable = true, problem } = measured ?? {};
    const task = measured ? { frame: await this.images.frame(request) } : await this.#segmentTask(request);
    const takesLabels = measured ? !!measured.mask && !foreignClasses : this.study.settings.model !== "none";
    const labels =
      takesLabels && this.labels.isLabelled(request) ? await this.labels.open(request) : undefined;
    const rois = this.rois.place === undefined ? undefined : await this.rois.of(request.image);
    const options = { ...this.study.regionOptions, classes: foreignClasses ?? this.labels.classes, rois };
    const { probabilityOf } = request;
    const { details, bytes } = await this.#find({
      ...task,
      measured: measured?.mask,
      labels,
      options,
      probabilityOf,
    });
    return {
      details: { problem, ...details, takesLabels, acceptable: details.acceptable && acceptable },
      bytes,
    };
  }

  /** Waits for the features, so that one model judges all frames. Undefined if it cannot judge this one. */
  async confidence(address: FrameAddress): Promise<number | undefined> {
    if (this.study.showsQuickModel) await this.#waitForFeatures(address);
    const task = { ...(await this.#segmentTask(address)), options: { classes: this.labels.classes } };
    return (await this.#find(task)).details.confidence;
  }

  async quickModel(): Promise<Segmenter> {
    await this.#waitForFeatures();
    return this.#worker.run(await this.#trainingSet(this.features.isOn)) as Promise<Segmenter>;
  }

  #find(task: MaskTask): Promise<FoundMask> {
    return this.#worker.run(task) as Promise<FoundMask>;
  }

  async #waitForFeatures(...others: FrameAddress[]): Promise<void> {
    if (!this.features.isOn) return;
    for (const address of [...this.labels.newest(MOST_EXAMPLES_WITH_FEATURES), ...others])
      await this.features.compute(address);
  }

  async #segmentTask(address: FrameAddress): Promise<SegmentTask> {
    const frame = await this.images.frame(address);
    const saved = this.study.settings.model === "saved" ? this.study.savedModel : undefined;
    if (saved) return { frame, model: saved, embedding: await this.features.forModel(address, saved) };
    if (!this.study.showsQuickModel || this.labels.paintedClasses().size < 2) return { frame };
    const embedding = this.features.status()?.examplesLeft === 0 ? this.features.of(address) : undefined;
    return { frame, embedding, model: await this.#trainingSet(!!embedding) };
  }

  async #trainingSet(withFeatures: boolean): Promise<TrainingSet> {
    const { classes } = this.labels;
    const frames = this.labels.newest(withFeatures ? MOST_EXAMPLES_WITH_FEATURES : MOST_EXAMPLES);
    const examples: Example[] = [];
    for (const labelled of frames) {
      const embedding = withFeatures ? this.features.of(labelled) : undefined;
      // A file that has been damaged since it was labelled shows its reason when it is opened.
      await this.#example(labelled).then(
        (example) => examples.push({ ...example, embedding }),
        passInputError,
      );
    }
    const key = JSON.stringify([withFeatures, classes, frames.map((it) => this.#keyOf(it))]);
    return { key, classes, examples };
  }

  #keyOf(labelled: LabelSummary): string {
    return `${labelled.revision} ${this.images.versionOf(labelled)}`;
  }

  #example(labelled: LabelSummary): Promise<Example> {
    return this.#examples(this.#keyOf(labelled), async () => {
      const labels = await this.labels.open(labelled);
      const frame = await this.images.frame(labelled);
      return { name: labelled.image, frame, labels: { ...labels, indexes: inSharedMemory(labels.indexes) } };
    });
  }
}
