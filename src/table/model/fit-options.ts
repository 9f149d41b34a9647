import { InputError } from "../../core/input-error.js";
import { checkOption, checkOptionNames, type InferOptions } from "../../logistic/index.js";
import type { Design } from "../design/design.js";
import type { DesignOptions } from "../design/options.js";
import { findTableConflict } from "./option-conflicts.js";

/** What `summarizeFit` adds. Each is there by default unless the table is so large that it would be slow. */
export interface ExtraOptions {
  readonly termTests?: boolean;
  readonly marginalEffects?: boolean;
  /** The area under the ROC curve with its interval, and the best cut-off. */
  readonly roc?: boolean;
  /** `true` also lists every row's residuals, leverage and Cook's distance. */
  readonly diagnostics?: boolean;
  /** With one numeric predictor: the probabilities at which to give its value. Default 0.5 and 0.9. */
  readonly doseAt?: readonly number[];
}

type Passed = Pick<InferOptions, "l1" | "l2" | "firth" | "level" | "intervals" | "robust" | "weightKind">;

export interface FitTableOptions extends DesignOptions, ExtraOptions, Passed {
  /** `balanced`, or a weight for each class that is not to have 1. */
  readonly classWeights?: "balanced" | Readonly<Record<string, number>>;
  /** With two classes, the probability from which a row is given the event. Default 0.5. */
  readonly threshold?: number;
  /** Chooses `l1` and `l2` by cross-validation with this many folds. */
  readonly cv?: number;
  /** L1's share of the penalty that `cv` chooses: 0 (default) is ridge, 1 the lasso. */
  readonly l1Ratio?: number;
  /** Whether a penalty applies to columns scaled to a standard deviation of 1. Default: with `cv` only. */
  readonly standardize?: boolean;
  /** Also scores the model on rows that it was not fitted to, with this many folds; `true` is 10. */
  readonly validate?: number | boolean;
  /** For the folds of `cv` and `validate`, and the start of gradient descent. */
  readonly seed?: number;
  /** A textbook method, in place of the exact fit. It takes no penalty, weights or offset. */
  readonly solver?: "gradient-descent" | "gradient-ascent";
  readonly learningRate?: number;
  readonly epochs?: number;
}

export const VALIDATION_FOLDS = 10;

type Name = keyof FitTableOptions;

const LISTS: readonly Name[] = ["features", "exclude", "categorical", "missing", "notMissing", "doseAt"];
const COLUMNS: readonly Name[] = ["formula", "target", "weights", "offset", "trials", "strata", "cluster"];
const ROWS: readonly Name[] = ["join", "by", "where", "letterCase", "impute", "poolRare"];
const CLASSES: readonly Name[] = ["positive", "reference", "ordinal", "classWeights", "threshold"];
const PENALTIES: readonly Name[] = ["l1", "l2", "firth", "cv", "l1Ratio", "standardize", "seed"];
const ERRORS: readonly Name[] = ["robust", "independent", "weightKind", "level", "intervals"];
const EXTRAS: readonly Name[] = ["validate", "termTests", "marginalEffects", "roc", "diagnostics"];
const TEXTBOOK: readonly Name[] = ["solver", "learningRate", "epochs"];

export function checkFitOptions(options: FitTableOptions): void {
  checkOptionNames(options, [LISTS, COLUMNS, ROWS, CLASSES, PENALTIES, ERRORS, EXTRAS, TEXTBOOK].flat());
  const check = (name: Name, isRight: (value: unknown) => boolean, rule: string) =>
    checkOption(name, options[name], options[name] === undefined || isRight(options[name]), rule);
  const isCount = (value: unknown) => Number.isInteger(value) && Number(value) >= 2;
  const isRecord = (value: unknown) => typeof value === "object" && !Array.isArray(value);
  const isSolver = (value: unknown) => value === "gradient-descent" || value === "gradient-ascent";
  for (const name of LISTS) check(name, Array.isArray, "an array");
  for (const name of COLUMNS) check(name, (value) => typeof value === "string", "a string");
  check("reference", isRecord, 'an object such as { race: "white" }');
  check("where", isRecord, 'an object such as { class: "udder" }');
  check("ordinal", (value) => value === true || Array.isArray(value), "an array of the classes, or true");
  check("poolRare", isCount, "a whole number from 2 up");
  check("validate", (value) => typeof value === "boolean" || isCount(value), "true, or 2 or more folds");
  check("solver", isSolver, '"gradient-descent" or "gradient-ascent"');
  const problem = findTableConflict({ ...options });
  if (problem) throw new InputError("bad-option", { problem, remedy: "Leave it out." });
}

export function checkOptionsSuitDesign(options: FitTableOptions, design: Design, file?: string): void {
  const { classes, target, intercept, trials, strata, offsets } = design;
  if (options.solver && (!intercept || trials || strata || offsets)) {
    const problem = "`solver` fits an intercept and slopes, and nothing else that a formula can ask for";
    throw new InputError("bad-option", { problem, remedy: "Leave it out." });
  }
  const binaryOnly = (["solver", "firth", "offset", "threshold"] as const).find(
    (name) => (options[name] ?? false) !== false && !(name === "offset" && options.ordinal),
  );
  if (classes.length === 2 || !binaryOnly) return;
  throw new InputError("needs-two-classes", {
    at: { file, column: target },
    problem: `\`${binaryOnly}\` needs two classes, and there are ${classes.length}`,
    remedy: "Name one class with `positive` to fit it against the rest.",
  });
}
