// Every kernel that TypeScript may call. Pointers are byte offsets into the one shared memory.
export * from "./bytes";
export * from "./image/filters";
export { lineBytes } from "./image/lanes";
export {
  bendPlane,
  contrastPlane,
  distancePlane,
  dividePlanes,
  indicatorPlane,
  mixPlanes,
  multiplyPlanes,
  normalisePlane,
  planeMean,
  rampPlane,
} from "./image/pointwise";
export * from "./image/resample";
export * from "./image/scoring";
export * from "./logistic/index";
export * from "./network/convolution";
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
