export * from "./classes";
export * from "./features";
export * from "./filters";
export { lineBytes } from "./lanes";
export * from "./pointwise";
export * from "./resample";
