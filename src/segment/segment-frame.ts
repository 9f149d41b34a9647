import { InputError } from "../core/input-error.js";
import { kernels } from "../kernels/instance.js";
import { view, withScratch } from "../kernels/memory.js";
import { BACKGROUND, type LabelMap, UNLABELLED } from "../labels/index.js";
import type { Frame } from "../thermal/index.js";
import { checkEmbedding, checkFrame } from "./checks.js";
import { classify, findSource } from "./classifier.js";
import { expectedIoU, likeness, traitsOf } from "./confidence.js";
import { type Canvas, canvasOf, type Plane, planeAt, roundUp, valuesOf } from "./image/canvas.js";
import { softmax } from "./image/filters.js";
import { enlargeToFrame } from "./image/resample.js";
import { workingImageOf } from "./image/working-image.js";
import { shrinkFor } from "./image/working-scale.js";
import { withObjects } from "./objects.js";
import { adjustScores, maskOf } from "./postprocess.js";
import { type Segmentation, type SegmentOptions, uniformSegmentation } from "./segmentation.js";
import { planeCountOf, type Segmenter } from "./segmenter.js";
import { isFeatureless } from "./unsupervised/featureless.js";

/** Gives every pixel of a frame one of the model's classes. It uses one thread. */
export function segmentFrame(model: Segmenter, frame: Frame, options: SegmentOptions = {}): Segmentation {
  checkFrameKind(model, frame);
  const { embedding } = options;
  const backbone = findSource(model, "backbone");
  if (backbone && !embedding) {
    throw new InputError("needs-backbone", {
      problem: "this model needs the backbone's features of each frame",
      remedy:
        "Call segmentWithBackbone(backbone, model, frame), or train with `teacherOnly` for a model that needs none.",
    });
  }
  if (backbone && embedding) checkEmbedding(embedding, backbone);
  if (isFeatureless(frame)) {
    // Where no class is the background, an empty frame's pixels belong to none.
    const index = model.classes[0] === BACKGROUND ? 0 : UNLABELLED;
    return uniformSegmentation(frame, { index, classes: model.classes.length, confidence: 0 }, options);
  }

  return withScratch(() => {
    const classes = model.seenClasses.length;
    const image = workingImageOf(frame, model.scale, { degrees: needsDegrees(model), embedding });
    const canvas = canvasOf(kernels(), image);
    const members: Plane[] = [];
    const scores = classify({ canvas, image, classes: planeCountOf(model), members }, model);
    const adjusted = adjustScores(canvas, scores, image.level, model.postprocessing);
    const shrink = shrinkFor(model.scale, frame);
    const enlarged = enlargeToFrame(adjusted, classes, frame, shrink);
    let mask = maskOf(enlarged, frame, model.postprocessing);
    if (model.objects) {
      const { rimmed, leastCore } = model.objects;
      const rimScores = rimmed.map((_, i) =>
        valuesOf(frame, enlargeToFrame(planeAt(canvas, scores, classes + i), 1, frame, shrink)),
      );
      mask = withObjects(mask, rimScores, { rimmed, leastCore: leastCore * shrink ** 2 });
      for (const member of members) addRimsToClasses(canvas, member, classes, rimmed);
    }
    if (members.length === 0) members.push(softmax(canvas, scores, classes));
    return {
      mask: withClassIndexes(mask, model.seenClasses),
      confidence:
        expectedIoU(canvas, classes, adjusted, members) *
        likeness(model.familiarity, traitsOf(canvas, image)),
      ...(options.probabilities && { probabilities: probabilitiesOf(enlarged, frame, model) }),
    };
  });
}

function needsDegrees(model: Segmenter): boolean {
  return findSource(model, "temperature") !== undefined;
}

/** Refuses a frame that lacks what the model was trained on. */
export function checkFrameKind(model: Segmenter, frame: Frame): void {
  checkFrame(frame);
  if (frame.unit === "celsius") return;
  if (model.unit === "celsius" && !model.pictures && frame.picture) {
    throw new InputError("not-thermal", {
      problem: "this is a plain picture, and the model was trained on temperatures",
      remedy: "Use the camera's radiometric file, or train a model on pictures like this one.",
    });
  }
  if (needsDegrees(model)) {
    throw new InputError("not-thermal", {
      problem: "this frame has no degrees, and the model tells its regions by their temperature",
      remedy: "Use a radiometric file, or say what the values are with `unit`.",
    });
  }
}

function addRimsToClasses(
  canvas: Canvas,
  probabilities: Plane,
  classes: number,
  rimmed: readonly number[],
): void {
  for (const [i, k] of rimmed.entries()) {
    const core = planeAt(canvas, probabilities, k);
    canvas.kernels.mixPlanes(core, canvas.pixels, core, 1, planeAt(canvas, probabilities, classes + i), 1, 0);
  }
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
