import { InputError } from "../../core/input-error.js";
import {
  checkChoice,
  checkLength,
  checkLevel,
  checkNonNegative,
  checkOption,
  checkOptionNames,
  checkTwoClasses,
} from "../checks.js";
import { MODEL_OPTIONS, type ModelOptions } from "../load-problem.js";
import type { Label } from "../model.js";
import type { Problem } from "../problem.js";
import type { WeightKind } from "../weights.js";
import type { IntervalMethod } from "./result.js";

/** Past this many intercepts and slopes, the fit is given without inference. */
export const MOST_PARAMETERS = 1000;

/** Columns that belong together, such as the indicators of one category. They count from 0. */
export interface ColumnGroup {
  readonly name: string;
  readonly columns: readonly number[];
}

/** Unlike in `fit`, the size of `weights` matters: a row of weight 3 is three observations. */
export interface InferOptions extends ModelOptions {
  /** A name for each column. Default x1, x2…. */
  readonly termNames?: readonly string[];
  /** The confidence level of the intervals. Default 0.95. */
  readonly level?: number;
  /** Default: `profile`, unless the errors are robust or the table is so large that it would be slow. */
  readonly intervals?: IntervalMethod;
  /** Firth's penalised likelihood, whose estimates are less biased and always finite. For two classes. */
  readonly firth?: boolean;
  /** As in `fit`. With either, only the estimates are given. */
  readonly l1?: number;
  readonly l2?: number;
  /** Sandwich errors, which hold even if the model's variance is wrong. `true` is HC0. */
  readonly robust?: boolean | "HC0" | "HC1" | "HC3";
  /** The cluster of each row, such as the animal in an image. Only different clusters need be independent. */
  readonly clusters?: ArrayLike<Label>;
  readonly weightKind?: WeightKind;
  /** The groups of columns to test, each against the model without it. */
  readonly termTests?: readonly ColumnGroup[];
}

const ERROR_OPTIONS = ["level", "intervals", "robust", "clusters", "weightKind"];
const NAMES = ["termNames", "termTests", "firth", "l1", "l2", ...ERROR_OPTIONS, ...MODEL_OPTIONS];

export function checkInferOptions(options: InferOptions, rows: number, columns: number): void {
  checkOptionNames(options, NAMES);
  const { termNames, level = 0.95, intervals, l1, l2, robust, clusters, termTests = [] } = options;
  checkNonNegative({ l1, l2 });
  checkLevel(level);
  checkChoice("intervals", intervals, ["profile", "wald"]);
  checkChoice("robust", robust, [true, false, "HC0", "HC1", "HC3"]);
  const isCorrected = robust === "HC1" || robust === "HC3";
  checkOption("robust", robust, !(clusters && isCorrected), "left out when the errors are clustered");
  const isNamed = !termNames || termNames.length === columns;
  checkOption("termNames", `${termNames?.length} names`, isNamed, `one for each of the ${columns} columns`);
  if (clusters) checkLength("clusters", clusters, rows);
  checkColumnGroups("termTests", termTests, columns);
}

export function checkColumnGroups(name: string, groups: readonly ColumnGroup[], columns: number): void {
  const isColumn = (j: number) => Number.isInteger(j) && j >= 0 && j < columns;
  const isValid = Array.isArray(groups) && groups.every((group) => group?.columns?.every?.(isColumn));
  checkOption(name, groups, isValid, `a list of { name, columns }, with columns from 0 to ${columns - 1}`);
}

/** What can be checked only once the classes are known. */
export function checkOptionsSuit(problem: Problem, parameters: number, options: InferOptions): void {
  const { firth, robust } = options;
  const allowsHC3 = problem.classes.length === 2 && problem.likelihood.hasIndependentRows;
  const rule = '"HC0" or "HC1", unless there are two classes and no `strata`';
  checkOption("robust", robust, robust !== "HC3" || allowsHC3, rule);
  if (!firth) return;
  checkTwoClasses(problem.classes.length, "Firth's method");
  if (parameters <= MOST_PARAMETERS) return;
  throw new InputError("too-many-parameters", {
    problem: `Firth's method takes up to ${MOST_PARAMETERS} parameters, and this model has ${parameters}`,
    remedy: "Use fewer columns, or an L2 penalty, which also keeps the estimates finite.",
  });
}
