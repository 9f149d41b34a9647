export { inTurn } from "../in-order.js";
