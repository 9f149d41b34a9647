export * from "./counts";
export * from "./matrix-line";
