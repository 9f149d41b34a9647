// From a design to estimates: by the exact solver, with a penalty that cross-validation chose, or by a textbook method.
import { InputError } from "../../core/input-error.js";
import { quote, quoteList } from "../../core/wording.js";
import {
  areSamplingWeights,
  crossValidate,
  expandTrials,
  gradientAscent,
  gradientDescent,
  type Inference,
  type InferOptions,
  infer,
  type Model,
} from "../../logistic/index.js";
import { levelFinder } from "../../score/cells.js";
import type { Design } from "../design/design.js";
import type { FitTableOptions } from "./fit-options.js";
import { standardize, toOriginalUnits } from "./standardize.js";

export interface PenaltyChoice {
  readonly folds: number;
  readonly l1: number;
  readonly l2: number;
  /** Mean log-loss on the held-out rows. */
  readonly logLoss: number;
  readonly standardError: number;
}

export interface Estimates {
  /** Absent for a textbook solver. A term's `class` is an index into the design's classes. */
  readonly inference?: Inference;
  readonly penalty: { readonly l1: number; readonly l2: number; readonly standardized: boolean };
  readonly crossValidation?: PenaltyChoice;
  /** Of a textbook solver: the mean log-loss at each step, and whether the rate made it grow. */
  readonly climb?: { readonly losses: number[]; readonly diverged: boolean };
}

export function estimate(design: Design, options: FitTableOptions): Estimates & { solution: Model } {
  if (options.solver) return climb(design, options);
  const { y, termNames } = design;
  const { cv: folds, level, intervals } = options;
  const hasPenalty = Number(options.l1) > 0 || Number(options.l2) > 0;
  const standardized =
    folds === undefined ? !!options.standardize && hasPenalty : (options.standardize ?? true);
  const scaled = standardized ? standardize(design.X, caseWeights(design)) : undefined;
  const X = scaled?.X ?? design.X;
  const crossValidation = folds === undefined ? undefined : choosePenalty({ ...design, X }, folds, options);
  const { l1 = 0, l2 = 0 } = crossValidation ?? options;
  const found = infer(X, y, { ...modelOptions(design, options), l1, l2, termNames, level, intervals });
  const inference = withNamedCutpoints(
    scaled ? toOriginalUnits(found, scaled.spreads, termNames) : found,
    design,
  );
  return { solution: inference.model, inference, penalty: { l1, l2, standardized }, crossValidation };
}

/** What `infer` must be told of the likelihood and the errors. */
export function modelOptions(design: Design, options: FitTableOptions): InferOptions {
  const { weights, offsets, trials, strata, clusters, classes } = design;
  const { firth, robust, weightKind } = options;
  const ofRows = { weights, offsets, trials, strata, clusters };
  const ordinal = options.ordinal && classes.map((_, index) => index);
  const intercept = design.intercept ? undefined : false;
  const classWeights = weightsByIndex(options.classWeights, design);
  return { ...ofRows, ordinal, intercept, classWeights, firth, robust, weightKind };
}

/** Whether weights say how many people of a population each row stands for, and so do not count observations. */
export function hasSamplingWeights({ weights }: Design, { weightKind }: FitTableOptions): boolean {
  return areSamplingWeights({ weights, weightKind });
}

/** How many cases each row stands for, unless that is 1. */
export function caseWeights({ trials, weights }: Design): Float64Array | undefined {
  return trials?.map((count, row) => count * (weights?.[row] ?? 1)) ?? weights;
}

/** The groups of rows that no fold may part. */
export function foldGroups(design: Design, options: FitTableOptions) {
  const alone = hasSamplingWeights(design, options) ? design.weights?.map((_, row) => row) : undefined;
  return design.clusters ?? design.strata ?? design.idGroups ?? alone;
}

function choosePenalty(design: Design, folds: number, options: FitTableOptions): PenaltyChoice {
  const { trials } = design;
  const { classWeights, intercept } = modelOptions(design, options);
  const expanded =
    trials && expandTrials(design.X, design.y, { trials, weights: design.weights, offsets: design.offsets });
  const { X, y, weights, offsets } = expanded ?? design;
  const ofRows = foldGroups(design, options);
  const groups = ofRows && expanded ? Array.from(expanded.rows, (row) => ofRows[row]) : ofRows;
  const { l1Ratio, seed, weightKind } = options;
  const settings = { weights, weightKind, offsets, classWeights, intercept, groups, folds, l1Ratio, seed };
  const { l1, l2, logLoss, standardError } = crossValidate(X, y, settings);
  return { folds, l1, l2, logLoss, standardError };
}

/** `infer` was given the indexes of the classes, and has named the cut-points by them. */
function withNamedCutpoints(inference: Inference, { classes, termNames }: Design): Inference {
  if (!inference.model.cutpoints) return inference;
  const terms = inference.terms.map((term, i) => {
    const k = i - termNames.length;
    return k < 0 ? term : { ...term, name: `${classes[k]}|${classes[k + 1]}` };
  });
  return { ...inference, terms };
}

function climb({ X, y }: Design, { solver, learningRate, epochs, seed }: FitTableOptions) {
  const solution =
    solver === "gradient-ascent"
      ? gradientAscent(X, y, { learningRate, epochs })
      : gradientDescent(X, y, { learningRate, epochs, seed });
  const { losses, diverged } = solution;
  return { solution, penalty: { l1: 0, l2: 0, standardized: false }, climb: { losses, diverged } };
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
