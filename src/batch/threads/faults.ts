export { errorOf, type Fault, faultOf, isFatal } from "../file-errors.js";
