// Every kernel that TypeScript may call. Pointers are byte offsets into the one shared memory.
export * from "./bytes";
export * from "./image/classes";
export * from "./image/features";
export * from "./image/filters";
export { lineBytes } from "./image/lanes";
export * from "./image/pointwise";
export * from "./image/resample";
export * from "./logistic/index";
export { convolve } from "./network/convolution";
export * from "./network/gradients";
export * from "./network/matrix";
export {
  addEnlargedTensor,
  channelToPlane,
  clearTensorBorder,
  planesToChannels,
  poolTensor,
} from "./network/tensor";
export * from "./table/index";
export * from "./thermal/counts";
export * from "./thermal/matrix-line";
