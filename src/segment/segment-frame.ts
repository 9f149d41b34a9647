import { InputError } from "../core/input-error.js";
import { kernels } from "../kernels/instance.js";
import { view, withScratch } from "../kernels/memory.js";
import { BACKGROUND, type LabelMap, UNLABELLED } from "../labels/index.js";
import type { Frame } from "../thermal/index.js";
import { checkFrame } from "./checks.js";
import { classify } from "./classifier.js";
import { expectedIoU, likeness, traitsOf } from "./confidence.js";
import { canvasOf, type Plane, roundUp } from "./image/canvas.js";
import { softmax } from "./image/filters.js";
import { enlargeToFrame } from "./image/resample.js";
import { workingImageOf } from "./image/working-image.js";
import { shrinkFor } from "./image/working-scale.js";
import { adjustScores, maskOf } from "./postprocess.js";
import { type Segmentation, type SegmentOptions, uniformSegmentation } from "./segmentation.js";
import type { Segmenter } from "./segmenter.js";
import { isFeatureless } from "./unsupervised/featureless.js";

/** Gives every pixel of a frame one of the model's classes. It uses one thread. */
export function segmentFrame(model: Segmenter, frame: Frame, options: SegmentOptions = {}): Segmentation {
  checkFrame(frame);
  if (model.unit === "celsius" && !model.pictures && frame.picture && frame.unit !== "celsius") {
    throw new InputError("not-thermal", {
      problem: "this is a plain picture, and the model was trained on temperatures",
      remedy: "Use the camera's radiometric file, or train a model on pictures like this one.",
    });
  }
  if (isFeatureless(frame)) {
    // Where no class is the background, an empty frame's pixels belong to none.
    const index = model.classes[0] === BACKGROUND ? 0 : UNLABELLED;
    return uniformSegmentation(frame, { index, classes: model.classes.length, confidence: 0 }, options);
  }

  return withScratch(() => {
    const classes = model.seenClasses.length;
    const image = workingImageOf(frame, model.scale);
    const canvas = canvasOf(kernels(), image);
    const members: Plane[] = [];
    const scores = classify({ canvas, image, classes, members }, model);
    if (members.length === 0) members.push(softmax(canvas, scores, classes));
    const biased = adjustScores(canvas, scores, image.level, model.postprocessing);
    const enlarged = enlargeToFrame(biased, classes, frame, shrinkFor(model.scale, frame));
    return {
      mask: withClassIndexes(maskOf(enlarged, frame, model.postprocessing), model.seenClasses),
      confidence:
        expectedIoU(canvas, classes, biased, members) * likeness(model.familiarity, traitsOf(canvas, image)),
      ...(options.probabilities && { probabilities: probabilitiesOf(enlarged, frame, model) }),
    };
  });
}

/** In place: turns the numbers of score planes into the user's class indexes. */
function withClassIndexes(mask: LabelMap, seenClasses: readonly number[]): LabelMap {
  if (seenClasses.every((index, plane) => index === plane)) return mask;
  for (let i = 0; i < mask.indexes.length; i++) mask.indexes[i] = seenClasses[mask.indexes[i]];
  return mask;
}

function probabilitiesOf(
  scores: Plane,
  { values }: Frame,
  { classes, seenClasses }: Segmenter,
): Float32Array[] {
  const stride = roundUp(values.length, 4);
  kernels().softmaxPlanes(scores, scores, stride, seenClasses.length);
  return classes.map((_, index) => {
    const plane = seenClasses.indexOf(index);
    return plane < 0
      ? new Float32Array(values.length)
      : view(Float32Array, scores + 4 * plane * stride, values.length).slice();
  });
}
