export { greyLevel } from "./class-colors.js";
