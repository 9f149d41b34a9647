export { checkLengths, checkTwoClasses, type Outcomes } from "./checks.js";
