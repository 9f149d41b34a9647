export { InputError } from "../core/input-error.js";
export {
  type Backbone,
  type FeatureOptions,
  loadBackbone,
  type NetworkOptions,
  type PatchFeatures,
} from "./backbone.js";
export { PATCH_SIZE } from "./dinov2.js";
export type { Precision } from "./layers.js";
export type { OnnxRuntime } from "./onnx/session.js";
export {
  type ImageView,
  loadOutliner,
  type OutlinedObject,
  type OutlineOptions,
  type Outliner,
} from "./outliner.js";
export type { Picture } from "./picture.js";
export type { Prompt, PromptPoint } from "./prompt.js";
export { type NetworkName, WEIGHTS, type WeightsFile, weightsUrl } from "./weights.js";
