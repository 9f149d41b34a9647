import { WorkerPool } from "../../batch/threads/worker-pool.js";
import type { ClassNames, LabelMap } from "../../labels/label-map.js";
import type { Segmenter } from "../../segment/index.js";
import type { Frame } from "../../thermal/frame.js";
import type { Packet } from "../packet.js";
import type { FrameAddress, MaskDetails, MaskRequest } from "../protocol.js";
import type { Images } from "./images.js";
import type { LabelStore } from "./label-store.js";
import type { Lesson, Lessons } from "./lessons.js";

export interface MaskTask {
  readonly kind: "mask" | "confidence";
  readonly frame: Frame;
  readonly classes: ClassNames;
  /** Absent while there is nothing to learn from. */
  readonly teacher?: Lesson | Segmenter;
  /** Labels that leave no pixel open, and so take the prediction's place. */
  readonly wholeMask?: LabelMap;
  readonly probabilityOf?: number;
}

export type Task = MaskTask | { readonly kind: "model"; readonly lesson: Lesson };

export interface Outcome {
  readonly mask?: Packet<MaskDetails>;
  readonly confidence?: number;
  readonly model?: Segmenter;
  readonly failure?: string;
}

/** The quick model. It is trained when it is asked for, so strokes that come meanwhile are learned together. */
export class Learner {
  readonly #worker = new WorkerPool<Task, Outcome>(new URL("./learner.worker.js", import.meta.url), 1);

  constructor(
    private readonly images: Images,
    private readonly labels: LabelStore,
    private readonly lessons: Lessons,
  ) {}

  /** By the quick model, unless another is given. */
  async mask(request: MaskRequest, model?: Segmenter): Promise<Packet<MaskDetails>> {
    const { probabilityOf } = request;
    const task = await this.#taskFor(request, model);
    const wholeMask = this.labels.summaryOf(request)?.complete ? await this.labels.open(request) : undefined;
    const { mask, failure } = await this.#worker.run({ ...task, kind: "mask", wholeMask, probabilityOf });
    if (!mask) throw new Error(failure);
    return mask;
  }

  /** Undefined if the model cannot judge the frame. */
  async confidence(address: FrameAddress): Promise<number | undefined> {
    const { confidence, failure } = await this.#worker.run({
      ...(await this.#taskFor(address)),
      kind: "confidence",
    });
    if (failure) throw new Error(failure);
    return confidence;
  }

  async model(): Promise<Segmenter> {
    const { model, failure } = await this.#worker.run({ kind: "model", lesson: await this.lessons.quick() });
    if (!model) throw new Error(failure);
    return model;
  }

  async #taskFor(address: FrameAddress, model?: Segmenter): Promise<Omit<MaskTask, "kind">> {
    const frame = await this.images.frame(address);
    const teacher = model ?? (this.labels.paintedClasses().size > 1 ? await this.lessons.quick() : undefined);
    return { frame, teacher, classes: this.labels.classes };
  }
}
