import { InputError } from "../../core/input-error.js";
import { checkNonNegative, checkOption, checkOptionNames } from "../checks.js";
import type { RowOptions } from "../load-problem.js";
import { checkTwoClasses } from "../outcomes.js";
import type { IntervalMethod } from "./result.js";

/** Past this many intercepts and slopes, the fit is given without inference. */
export const MOST_PARAMETERS = 1000;

/** Unlike in `fit`, the size of `weights` matters: a row of weight 3 is three observations. */
export interface InferOptions extends RowOptions {
  /** A name for each column. Default x1, x2…. */
  readonly termNames?: readonly string[];
  /** The confidence level of the intervals. Default 0.95. */
  readonly level?: number;
  /** Default: `profile`, unless the table is so large that it would be slow. */
  readonly intervals?: IntervalMethod;
  /** Firth's penalised likelihood, whose estimates are less biased and always finite. For two classes. */
  readonly firth?: boolean;
  /** As in `fit`. With either, only the estimates are given. */
  readonly l1?: number;
  readonly l2?: number;
}

const NAMES = ["termNames", "level", "intervals", "firth", "l1", "l2", "weights", "classWeights", "offsets"];

export function checkInferOptions(options: InferOptions, columns: number): void {
  checkOptionNames(options, NAMES);
  const { termNames, level = 0.95, intervals = "wald", firth, l1, l2 } = options;
  checkNonNegative({ l1, l2 });
  checkOption(
    "level",
    level,
    typeof level === "number" && level > 0 && level < 1,
    "between 0 and 1, such as 0.95",
  );
  checkOption("intervals", intervals, intervals === "wald" || intervals === "profile", '"profile" or "wald"');
  const isNamed = !termNames || termNames.length === columns;
  checkOption(
    "termNames",
    `${termNames?.length} names`,
    isNamed,
    `one name for each of the ${columns} columns`,
  );
  checkOption("firth", firth, !(firth && (l1 || l2)), "used without l1 and l2, since it is a penalty itself");
}

export function checkFirthApplies(classes: number, parameters: number): void {
  checkTwoClasses(classes, "Firth's method");
  if (parameters <= MOST_PARAMETERS) return;
  throw new InputError("too-many-parameters", {
    problem: `Firth's method takes up to ${MOST_PARAMETERS} parameters, and this model has ${parameters}`,
    remedy: "Use fewer columns, or an L2 penalty, which also keeps the estimates finite.",
  });
}
