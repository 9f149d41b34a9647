import { sortedByName } from "../../batch/inputs/input-names.js";
import { Pool, type Service } from "../../batch/pool.js";
import type { Segmenter } from "../../segment/index.js";
import type { FrameAddress, LabelSummary, MaskRequest } from "../protocol.js";
import { passInputError } from "./files.js";
import { type Images, inSharedMemory, recentAnswers } from "./images.js";
import type { LabelStore } from "./label-store.js";
import type { Prediction, PredictionTask, TrainingSet } from "./quick-model.worker.js";

/** The quick model's frames stay in memory, so past this many it keeps to the most recently painted. */
const MOST_EXAMPLES = 200;

const PREDICTIONS: Service<undefined, PredictionTask, Prediction> = {
  script: new URL("./quick-model.worker.js", import.meta.url),
};

/** It is trained when it is asked for, so strokes that come meanwhile are learned together. */
export class QuickModel {
  readonly #worker = new Pool(1).use(PREDICTIONS, undefined);
  readonly #examples = recentAnswers<TrainingSet["examples"][number]>(2 * MOST_EXAMPLES);

  constructor(
    private readonly images: Images,
    private readonly labels: LabelStore,
  ) {}

  /** By the quick model, unless another is given. */
  async predict(request: FrameAddress & Partial<MaskRequest>, given?: Segmenter): Promise<Prediction> {
    const frame = await this.images.frame(request);
    const model = given ?? (this.labels.paintedClasses().size > 1 ? await this.#trainingSet() : undefined);
    const wholeMask = this.labels.summaryOf(request)?.complete ? await this.labels.open(request) : undefined;
    const { probabilityOf } = request;
    return this.#worker.run({ frame, model, classes: this.labels.classes, wholeMask, probabilityOf });
  }

  async model(): Promise<Segmenter> {
    const { model, details } = await this.predict(this.labels.labelled()[0]);
    if (!model) throw new Error(details.problem);
    return model;
  }

  /** In the order in which `train` reads them, so that both give the same model. */
  async #trainingSet(): Promise<TrainingSet> {
    const { revision, classes } = this.labels;
    const newestFirst = this.labels.labelled().sort((a, b) => b.revision - a.revision);
    const frames = newestFirst.slice(0, MOST_EXAMPLES).sort((a, b) => a.frame - b.frame);
    const examples: TrainingSet["examples"] = [];
    // A file that has been moved or damaged since it was labelled shows its reason when it is opened.
    for (const labelled of sortedByName(frames, ({ image }) => image))
      await this.#example(labelled).then((example) => examples.push(example), passInputError);
    return { revision, classes, examples };
  }

  async #example(labelled: LabelSummary) {
    return this.#examples(`${labelled.revision} ${this.images.versionOf(labelled)}`, async () => {
      const labels = await this.labels.open(labelled);
      const frame = await this.images.frame(labelled);
      return { frame, labels: { ...labels, indexes: inSharedMemory(labels.indexes) } };
    });
  }
}
