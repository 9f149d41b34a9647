import { sortedByName } from "../../batch/inputs/input-names.js";
import { LazyList } from "../../batch/lists/lazy-list.js";
import { InputError } from "../../core/input-error.js";
import type { ClassNames, LabelMap } from "../../labels/label-map.js";
import type { Frame } from "../../thermal/frame.js";
import type { LabelSummary } from "../protocol.js";
import type { Images } from "./images.js";
import type { LabelStore } from "./label-store.js";
import { recentAnswers } from "./recent.js";

interface Example {
  readonly name: string;
  readonly frame: Frame;
  readonly labels: LabelMap;
}

/** All that a model learns from. Its pixels are in shared memory, so every task for a worker can carry it. */
export interface Lesson {
  readonly id: number;
  readonly classes: ClassNames;
  readonly examples: readonly Example[];
}

/** The quick model's frames stay in memory, so past this many it keeps to the most recently painted. */
const MOST_QUICK_EXAMPLES = 200;

export class Lessons {
  readonly #frames = recentAnswers<Frame>(2 * MOST_QUICK_EXAMPLES);
  readonly #labelMaps = recentAnswers<LabelMap>(2 * MOST_QUICK_EXAMPLES);

  constructor(
    private readonly images: Images,
    private readonly labels: LabelStore,
  ) {}

  quick(): Promise<Lesson> {
    const newestFirst = this.labels.labelled().sort((a, b) => b.revision - a.revision);
    return this.#gather(newestFirst.slice(0, MOST_QUICK_EXAMPLES));
  }

  full(): Promise<Lesson> {
    return this.#gather(this.labels.labelled());
  }

  /** In the order in which `train` reads them, so that both give the same model. */
  async #gather(frames: readonly LabelSummary[]): Promise<Lesson> {
    const { lesson: id, classes } = this.labels;
    const examples: Example[] = [];
    for (const labelled of sortedByName(
      LazyList.of(frames.toSorted((a, b) => a.frame - b.frame)),
      ({ image }) => image,
    )) {
      try {
        examples.push(await this.#example(labelled));
      } catch (error) {
        // A file that has been moved or damaged since it was labelled shows its reason when it is opened.
        if (!(error instanceof InputError)) throw error;
      }
    }
    return { id, classes, examples };
  }

  async #example(labelled: LabelSummary): Promise<Example> {
    const frame = await this.#frames(this.images.versionOf(labelled), () => this.images.frame(labelled));
    const labels = await this.#labelMaps(String(labelled.revision), async () => {
      const map = await this.labels.open(labelled);
      const indexes = new Uint8Array(new SharedArrayBuffer(map.indexes.length));
      indexes.set(map.indexes);
      return { ...map, indexes };
    });
    return { name: labelled.image, frame, labels };
  }
}
