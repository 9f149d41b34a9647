export { InputError } from "../core/input-error.js";
export { limitThreads } from "../kernels/threads.js";
export type { Example, Unlabelled } from "./checks.js";
export { isDoubtful } from "./confidence.js";
export { coveringFrames, type Embedding, summariseEmbedding } from "./embedding.js";
export { parseSegmenter } from "./model-file.js";
export { segmentFrame } from "./segment-frame.js";
export type { Segmentation, SegmentOptions } from "./segmentation.js";
export {
  needsBackbone,
  renameClasses,
  type Segmenter,
  type TrainingReport,
  tileSizeOf,
} from "./segmenter.js";
export { SIMULATED_CLASSES, simulateScenes } from "./simulated-scenes.js";
export { describeTraining } from "./training/describe.js";
export { type TrainOptions, trainSegmenter } from "./training/train.js";
export { isFeatureless } from "./unsupervised/featureless.js";
export { FIND_CLASSES, type Find } from "./unsupervised/find-choices.js";
export { type FindOptions, findRegion } from "./unsupervised/find-region.js";
export { embedFrame, segmentWithBackbone, trainWithBackbone } from "./with-backbone.js";
