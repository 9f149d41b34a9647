export { maskDecoder as pngDecoder } from "./read.js";
