import { inTurn } from "../../batch/in-order.js";
import { seededRandom, shuffledIndexes } from "../../core/random.js";
import { type DoubtSearch, type FrameAddress, frameKey } from "../protocol.js";
import { passInputError } from "./files.js";
import type { Images } from "./images.js";
import type { LabelStore } from "./label-store.js";
import type { QuickModel } from "./quick-model.js";

/** The page hears of the progress, and may stop, this often. */
const SLICE_MILLISECONDS = 300;
/** Neighbouring frames look alike, so a video is judged by this many, evenly spaced. */
const FRAMES_OF_A_VIDEO = 20;

/** Finds the unlabelled frame of which the quick model is least sure. */
export class Doubts {
  readonly #queue = inTurn();
  /** Shuffled, so that a search that is stopped early has seen all parts of the folder. */
  readonly #order: Int32Array;
  #survey = newSurvey(-1);

  constructor(
    private readonly images: Images,
    private readonly labels: LabelStore,
    private readonly quick: QuickModel,
  ) {
    this.#order = shuffledIndexes(images.inputs.length, seededRandom(1));
  }

  /** Works for a moment. Frames that the user has moved on `from` are not offered again by the same model. */
  search(from: FrameAddress): Promise<DoubtSearch> {
    return this.#queue(async () => {
      if (this.#survey.revision !== this.labels.revision) this.#survey = newSurvey(this.labels.revision);
      const survey = this.#survey;
      survey.passed.add(frameKey(from));
      const total = this.#order.length;
      for (
        const end = performance.now() + SLICE_MILLISECONDS;
        survey.checked < total && performance.now() < end;
      ) {
        // A file that cannot be read cannot be labelled either. It shows its reason when it is opened.
        await this.#judge(this.images.inputs[this.#order[survey.checked]].file).catch(passInputError);
        survey.checked++;
      }
      const open = survey.judged.filter(({ address }) => !survey.passed.has(frameKey(address)));
      const [least] = open.sort((a, b) => a.confidence - b.confidence);
      return { checked: survey.checked, total, leastSure: least?.address };
    });
  }

  async #judge(image: string): Promise<void> {
    const { frames } = await this.images.recording(image);
    for (let frame = 0; frame < frames; frame += Math.ceil(frames / FRAMES_OF_A_VIDEO)) {
      const address = { image, frame };
      if (this.labels.summaryOf(address)?.classes.length) continue;
      const { confidence } = (await this.quick.predict(address)).details;
      if (confidence !== undefined) this.#survey.judged.push({ address, confidence });
    }
  }
}

function newSurvey(revision: number) {
  const judged: { address: FrameAddress; confidence: number }[] = [];
  return { revision, checked: 0, judged, passed: new Set<string>() };
}
