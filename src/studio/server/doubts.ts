import { inTurn } from "../../batch/workers/in-order.js";
import { type DoubtSearch, type FrameAddress, frameKey } from "../protocol.js";
import type { Clock } from "./clock.js";
import { type Features, SAMPLE_SIZE } from "./features.js";
import { passInputError } from "./files.js";
import type { Images } from "./images.js";
import type { LabelStore } from "./label-store.js";
import type { Masks } from "./masks.js";

/** The page hears of the progress, and may stop, this often. */
const SLICE_MILLISECONDS = 300;
/** Neighbouring frames look alike, so a video is judged by this many, evenly spaced. */
const FRAMES_OF_A_VIDEO = 20;

/** Finds the unlabelled frame of which the model on the screen is least sure. */
export class Doubts {
  readonly #queue = inTurn();
  #survey = newSurvey(0);

  constructor(
    private readonly images: Images,
    private readonly labels: LabelStore,
    private readonly masks: Masks,
    private readonly features: Features,
    private readonly clock: Clock,
  ) {}

  /** Works for a moment. Frames that the user has moved on `from` are not offered again by the same model. */
  search(from: FrameAddress): Promise<DoubtSearch> {
    return this.#queue(async () => {
      if (this.#survey.revision !== this.clock.revision) this.#survey = newSurvey(this.clock.revision);
      const survey = this.#survey;
      survey.passed.add(frameKey(from));
      const { shuffled } = this.images;
      // The backbone is too slow for a large folder, so it keeps to its sample, and to one more for each label.
      const total = Math.min(
        shuffled.length,
        this.features.isOn ? SAMPLE_SIZE + this.labels.labelled().length : Infinity,
      );
      const framesOfEach = this.features.isOn ? this.features.framesOfEachFile : FRAMES_OF_A_VIDEO;
      const end = performance.now() + SLICE_MILLISECONDS;
      for (; survey.checked < total && performance.now() < end; survey.checked++) {
        for (const address of await this.images.spacedFrames(shuffled[survey.checked].file, framesOfEach)) {
          if (this.labels.isLabelled(address)) continue;
          // A frame that cannot be read cannot be labelled either. It shows its reason when it is opened.
          const confidence = await this.masks.confidence(address).catch(passInputError);
          if (typeof confidence === "number") survey.judged.push({ address, confidence });
        }
      }
      const open = survey.judged.filter(({ address }) => !survey.passed.has(frameKey(address)));
      const [least] = open.sort((a, b) => a.confidence - b.confidence);
      return { checked: survey.checked, total, leastSure: least?.address };
    });
  }
}

function newSurvey(revision: number) {
  const judged: { address: FrameAddress; confidence: number }[] = [];
  return { revision, checked: 0, judged, passed: new Set<string>() };
}
