import { InputError } from "../../core/input-error.js";
import { checkOption, checkOptionNames } from "../../logistic/checks.js";
import type { IntervalMethod } from "../../logistic/index.js";
import type { Design } from "../design/design.js";
import type { DesignOptions } from "../design/options.js";

export interface FitTableOptions extends DesignOptions {
  readonly l1?: number;
  readonly l2?: number;
  readonly firth?: boolean;
  /** `balanced`, or a weight for each class that is not to have 1. */
  readonly classWeights?: "balanced" | Readonly<Record<string, number>>;
  /** With two classes, the probability from which a row is given the event. Default 0.5. */
  readonly threshold?: number;
  /** The intervals' confidence level. Default 0.95. */
  readonly level?: number;
  readonly intervals?: IntervalMethod;
  /** Chooses `l1` and `l2` by cross-validation with this many folds. */
  readonly cv?: number;
  /** L1's share of the penalty that `cv` chooses: 0 (default) is ridge, 1 the lasso. */
  readonly l1Ratio?: number;
  /** Whether a penalty applies to columns scaled to a standard deviation of 1. Default: with `cv` only. */
  readonly standardize?: boolean;
  /** For the folds of `cv` and the start of gradient descent. */
  readonly seed?: number;
  /** A textbook method, in place of the exact fit. It takes no penalty, weights or offset. */
  readonly solver?: "gradient-descent" | "gradient-ascent";
  readonly learningRate?: number;
  readonly epochs?: number;
}

type Name = keyof FitTableOptions;

const LISTS: readonly Name[] = ["features", "exclude", "categorical", "missing"];
const NAMES: readonly Name[] = [
  ...LISTS,
  ...(["target", "positive", "weights", "offset", "letterCase", "classWeights", "threshold"] as const),
  ...(["l1", "l2", "firth", "cv", "l1Ratio", "standardize", "seed", "level", "intervals"] as const),
  ...(["solver", "learningRate", "epochs"] as const),
];
const CONFLICTS: readonly [Name, Name[]][] = [
  ["solver", ["l1", "l2", "firth", "cv", "weights", "classWeights", "offset", "level", "intervals"]],
  ["cv", ["l1", "l2", "firth"]],
  ["firth", ["l1", "l2"]],
];
/** An option, and those of which it needs one to have an effect. */
const COMPANIONS: readonly [Name, Name[]][] = [
  ["learningRate", ["solver"]],
  ["epochs", ["solver"]],
  ["l1Ratio", ["cv"]],
  ["standardize", ["l1", "l2", "cv"]],
];

/** Why some options cannot be given together, if they cannot. The command asks before it reads the table. */
export function findConflict(options: FitTableOptions): string | undefined {
  for (const [name, others] of CONFLICTS) {
    const other = options[name] && others.find((candidate) => options[candidate]);
    if (other) return `\`${name}\` cannot be used with \`${other}\``;
  }
  for (const [name, needed] of COMPANIONS) {
    if ((options[name] ?? false) !== false && !needed.some((other) => options[other]))
      return `\`${name}\` can only be used with \`${needed.join("` or `")}\``;
  }
  return undefined;
}

export function checkFitOptions(options: FitTableOptions): void {
  checkOptionNames(options, NAMES);
  for (const name of LISTS) checkOption(name, options[name], Array.isArray(options[name] ?? []), "an array");
  const { solver = "gradient-descent" } = options;
  const isSolver = solver === "gradient-descent" || solver === "gradient-ascent";
  checkOption("solver", solver, isSolver, '"gradient-descent" or "gradient-ascent"');
  const problem = findConflict(options);
  if (problem) throw new InputError("bad-option", { problem, remedy: "Leave it out." });
}

export function checkOptionsSuitClasses(
  options: FitTableOptions,
  { classes, target }: Design,
  file?: string,
): void {
  const binaryOnly = (["solver", "firth", "offset", "threshold"] as const).find(
    (name) => (options[name] ?? false) !== false,
  );
  if (classes.length === 2 || !binaryOnly) return;
  throw new InputError("needs-two-classes", {
    at: { file, column: target },
    problem: `\`${binaryOnly}\` needs two classes, and there are ${classes.length}`,
    remedy: "Name one class with `positive` to fit it against the rest.",
  });
}
