import type { Command } from "commander";
import { defineConvert } from "./convert/command.js";
import { defineDemo } from "./demo/command.js";
import { defineFit } from "./fit/command.js";
import { defineInfo } from "./info/command.js";
import { defineMeasure } from "./measure/command.js";
import { defineMerge } from "./merge/command.js";
import { defineOutline } from "./outline/command.js";
import { definePredict } from "./predict/command.js";
import { defineScore } from "./score/command.js";
import { defineSegment } from "./segment/command.js";
import { defineStudio } from "./studio/command.js";
import { defineTrain } from "./train/command.js";
import { defineWeights } from "./weights.js";

/** In the order that `--help` lists them. A definition loads its action's code only when it runs. */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  defineFit,
  definePredict,
  defineDemo,
  defineStudio,
  defineInfo,
  defineConvert,
  defineOutline,
  defineTrain,
  defineSegment,
  defineMeasure,
  defineScore,
  defineMerge,
  defineWeights,
];
