export { convolve } from "./convolution";
export * from "./gradients";
export * from "./matrix";
export {
  addEnlargedTensor,
  channelToPlane,
  clearTensorBorder,
  planesToChannels,
  poolTensor,
} from "./tensor";
