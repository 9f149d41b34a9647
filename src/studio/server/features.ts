import type { ModelsOption } from "../../batch/weights/index.js";
import { inTurn } from "../../batch/workers/in-order.js";
import { Pool, type Runner, type Service } from "../../batch/workers/pool.js";
import { recent } from "../../core/recent.js";
import {
  coveringFrames,
  type Embedding,
  needsBackbone,
  type Segmenter,
  summariseEmbedding,
} from "../../segment/index.js";
import { type FeatureState, type FrameAddress, frameKey, SUGGESTIONS } from "../protocol.js";
import type { Clock } from "./clock.js";
import type { Images } from "./images.js";
import type { LabelStore } from "./label-store.js";
import type { FeatureTask } from "./studio-features.worker.js";
import type { Study } from "./study.js";
import type { Weights } from "./weights.js";

/** A frame's features take about 3.5 MB and a second of one core, which sets these three bounds. */
const MOST_KEPT = 128;
export const MOST_EXAMPLES_WITH_FEATURES = 60;
/** The frames that stand for the folder, in the suggestions and in the search for a doubtful one. */
export const SAMPLE_SIZE = 48;

interface Sample {
  readonly imagesStamp: number;
  readonly frames: readonly FrameAddress[];
  suggestions?: readonly FrameAddress[];
}

const EMBEDDING: Service<ModelsOption, FeatureTask, Embedding | undefined> = {
  script: new URL("./studio-features.worker.js", import.meta.url),
};

/** The backbone's features of the frames that the user needs now or next, computed in the background. */
export class Features {
  readonly #worker: Runner<FeatureTask, Embedding | undefined>;
  /** By the frame's version, the least recently used first. A frame that cannot be read has no `embedding`. */
  readonly #kept = new Map<string, { readonly address: FrameAddress; readonly embedding?: Embedding }>();
  readonly #ofSavedModel = recent<Embedding | undefined>(4);
  #shown?: FrameAddress;
  #sample: Sample = { imagesStamp: 0, frames: [] };
  readonly #queue = inTurn();
  #isWorking = false;

  constructor(
    private readonly images: Images,
    private readonly labels: LabelStore,
    private readonly study: Study,
    private readonly weights: Weights,
    private readonly clock: Clock,
  ) {
    this.#worker = new Pool(1).use(EMBEDDING, weights.options);
  }

  get isOn(): boolean {
    return this.weights.isReady("backbone") && this.study.showsQuickModel;
  }

  /** In the sample. Only videos have more than one. */
  get framesOfEachFile(): number {
    return Math.max(1, Math.floor(SAMPLE_SIZE / this.images.inputs.length));
  }

  status(): FeatureState | undefined {
    if (!this.isOn) return undefined;
    const current = [...this.#kept.values()].filter(({ address }) => this.#has(address));
    const { frames, suggestions } = this.#sample;
    return {
      frames: current.map(({ address }) => frameKey(address)),
      examplesLeft: this.#examples().filter((address) => !this.#has(address)).length,
      sampled: suggestions ? 1 : frames.filter((address) => this.#has(address)).length / (frames.length + 1),
      suggestions: suggestions ?? [],
    };
  }

  /** Never waits. */
  of(address: FrameAddress): Embedding | undefined {
    const version = this.images.versionOf(address);
    const kept = this.#kept.get(version);
    if (kept && this.#kept.delete(version)) this.#kept.set(version, kept);
    return kept?.embedding;
  }

  /** Waits for them if need be. */
  async compute(address: FrameAddress): Promise<void> {
    if (!this.#has(address)) await this.#queue(() => this.#computeUnlessKept(address));
  }

  async #computeUnlessKept(address: FrameAddress): Promise<void> {
    if (this.#has(address)) return;
    const version = this.images.versionOf(address);
    const frame = await this.images.frame(address).catch(() => undefined);
    this.#kept.set(version, { address, embedding: frame && (await this.#worker.run({ frame })) });
    const [oldest] = this.#kept.keys();
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(oldest);
    this.clock.tick();
  }

  /** A saved model may ask for other features than the quick model's. */
  async forModel(address: FrameAddress, model: Segmenter): Promise<Embedding | undefined> {
    if (!needsBackbone(model)) return undefined;
    return this.#ofSavedModel(`${this.study.version} ${this.images.versionOf(address)}`, async () =>
      this.#worker.run({ frame: await this.images.frame(address), model }),
    );
  }

  /** Starts on whatever is missing, the `shown` frame first. Nothing is done before a page has shown one. */
  prepare(shown = this.#shown): void {
    this.#shown = shown;
    if (this.#isWorking || !this.isOn || !shown) return;
    this.#isWorking = true;
    this.#computeMissing()
      .catch((error) => this.weights.fail("backbone", error))
      .finally(() => {
        this.#isWorking = false;
      });
  }

  async #computeMissing(): Promise<void> {
    while (this.isOn) {
      const wanted = [this.#shown, ...this.#examples(), this.#nextImage(), ...this.#sample.frames].filter(
        (it) => !!it,
      );
      // Using them keeps them from being dropped.
      for (const address of wanted) this.of(address);
      const next = wanted.find((address) => !this.#has(address));
      if (next) await this.compute(next);
      else if (this.#sample.imagesStamp !== this.images.stamp) await this.#drawSample();
      else return this.#suggest();
    }
  }

  #suggest(): void {
    if (this.#sample.suggestions) return;
    const embedded = this.#sample.frames.filter((address) => this.of(address));
    const summaries = embedded.map((address) => summariseEmbedding(this.of(address) as Embedding));
    const chosen = embedded.length > SUGGESTIONS ? coveringFrames(summaries, SUGGESTIONS) : [];
    this.#sample.suggestions = chosen.map((place) => embedded[place]);
    this.clock.tick();
  }

  async #drawSample(): Promise<void> {
    const { stamp: imagesStamp, shuffled } = this.images;
    const frames: FrameAddress[] = [];
    for (const { file } of shuffled.slice(0, SAMPLE_SIZE))
      frames.push(...(await this.images.spacedFrames(file, this.framesOfEachFile)));
    this.#sample = { imagesStamp, frames };
  }

  /** The image that the down arrow leads to. */
  #nextImage(): FrameAddress | undefined {
    const { inputs } = this.images;
    const next = inputs[inputs.findIndex(({ file }) => file === this.#shown?.image) + 1];
    return next && { image: next.file, frame: 0 };
  }

  #examples(): FrameAddress[] {
    return this.labels.newest(MOST_EXAMPLES_WITH_FEATURES);
  }

  #has(address: FrameAddress): boolean {
    return this.#kept.has(this.images.versionOf(address));
  }
}
