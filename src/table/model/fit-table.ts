import { InputError } from "../../core/input-error.js";
import { quote, quoteList } from "../../core/wording.js";
import {
  classificationMetrics,
  crossValidate,
  gradientAscent,
  gradientDescent,
  type Inference,
  infer,
  type Metrics,
  type Model,
  predictProba,
} from "../../logistic/index.js";
import { levelFinder } from "../design/categories.js";
import { type Design, designMatrix } from "../design/design.js";
import type { Table } from "../table.js";
import { checkFitOptions, checkOptionsSuitClasses, type FitTableOptions } from "./fit-options.js";
import { type TableModel, toLogisticModel, toTableModel } from "./table-model.js";
import { toOriginalUnits, toUnitSpread } from "./unit-spread.js";

export interface PenaltyChoice {
  readonly folds: number;
  readonly l1: number;
  readonly l2: number;
  /** Mean log-loss on the held-out rows. */
  readonly logLoss: number;
  readonly standardError: number;
}

export interface TableFit {
  readonly model: TableModel;
  readonly design: Design;
  /** On the rows that were fitted. Its classes are indexes into `model.classes`. */
  readonly metrics: Metrics;
  /** Absent for a textbook solver. A term's `class` is an index into `model.classes`. */
  readonly inference?: Inference;
  readonly penalty: { readonly l1: number; readonly l2: number; readonly standardized: boolean };
  readonly crossValidation?: PenaltyChoice;
  /** Of a textbook solver: the mean log-loss at each step, and whether the rate made it grow. */
  readonly climb?: { readonly losses: number[]; readonly diverged: boolean };
}

type Solution = Pick<TableFit, "inference" | "penalty" | "crossValidation" | "climb"> & {
  readonly fitted: Model;
};

/** Fits a table's classes to its other columns, with the statistics that `thermologit fit` prints. */
export function fitTable(table: Table, options: FitTableOptions = {}): TableFit {
  checkFitOptions(options);
  const design = designMatrix(table, options);
  checkOptionsSuitClasses(options, design, table.name);
  const { fitted, ...solution } = options.solver
    ? solveByTextbook(design, options)
    : solveExactly(design, options);
  const model = toTableModel(fitted, design, table, options);
  const { X, y, weights, offsets } = design;
  const logistic = toLogisticModel(model);
  const probabilities = predictProba(logistic, X, { offsets });
  const metrics = classificationMetrics(y, probabilities, {
    classes: logistic.classes,
    threshold: options.threshold,
    weights,
  });
  return { model, design, metrics, ...solution };
}

function solveExactly(design: Design, options: FitTableOptions): Solution {
  const { y, termNames, weights, offsets } = design;
  const { cv: folds, l1Ratio, seed, firth, level, intervals } = options;
  const rows = { weights, offsets, classWeights: weightsByIndex(options.classWeights, design) };
  let penalty = { l1: options.l1 ?? 0, l2: options.l2 ?? 0 };
  const standardized =
    folds === undefined
      ? !!options.standardize && penalty.l1 + penalty.l2 > 0
      : (options.standardize ?? true);
  const scaled = standardized ? toUnitSpread(design.X, weights) : undefined;
  const X = scaled?.X ?? design.X;
  let crossValidation: PenaltyChoice | undefined;
  if (folds !== undefined) {
    const { l1, l2, logLoss, standardError } = crossValidate(X, y, { ...rows, folds, l1Ratio, seed });
    penalty = { l1, l2 };
    crossValidation = { folds, l1, l2, logLoss, standardError };
  }
  const found = infer(X, y, { ...rows, ...penalty, termNames, firth, level, intervals });
  const inference = scaled ? toOriginalUnits(found, scaled.spreads) : found;
  return { fitted: inference.model, inference, penalty: { ...penalty, standardized }, crossValidation };
}

function solveByTextbook(
  { X, y }: Design,
  { solver, learningRate, epochs, seed }: FitTableOptions,
): Solution {
  const fitted =
    solver === "gradient-ascent"
      ? gradientAscent(X, y, { learningRate, epochs })
      : gradientDescent(X, y, { learningRate, epochs, seed });
  return {
    fitted,
    penalty: { l1: 0, l2: 0, standardized: false },
    climb: { losses: fitted.losses, diverged: fitted.diverged },
  };
}

function weightsByIndex(classWeights: FitTableOptions["classWeights"], { classes }: Design) {
  if (typeof classWeights !== "object") return classWeights;
  const find = levelFinder(classes);
  const weights = classes.map(() => 1);
  for (const [label, weight] of Object.entries(classWeights)) {
    if (find(label) < 0) {
      throw new InputError("no-such-class", {
        problem: `there is no class ${quote(label)} to weight`,
        remedy: `The classes are ${quoteList(classes)}.`,
      });
    }
    weights[find(label)] = weight;
  }
  return Object.fromEntries(weights.entries());
}
