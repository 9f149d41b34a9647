export { completeClassNames, meansBackground, meansUnlabelled } from "./label-map.js";
