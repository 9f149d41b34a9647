import type { Label, Model } from "../model.js";

export type Interval = [low: number, high: number];

export type IntervalMethod = "profile" | "wald";

/** One row of the coefficient table. What is withheld is `null`, and `Inference.notes` says why. */
export interface Term<L extends Label = Label> {
  /** `(intercept)`, or the column's name. */
  readonly name: string;
  /** With more than two classes: the class whose log-odds against the first class this term is part of. */
  readonly class?: L;
  /** Log-odds per unit of the column. */
  readonly estimate: number | null;
  readonly standardError: number | null;
  readonly z: number | null;
  /** Two-sided, from z. */
  readonly p: number | null;
  /** By `Inference.intervalMethod`. */
  readonly interval: Interval | null;
  /** estimate ± quantile · standardError. */
  readonly waldInterval: Interval | null;
  /** e^estimate; `null` also where that overflows. */
  readonly oddsRatio: number | null;
  /** e^interval. */
  readonly oddsRatioInterval: Interval | null;
}

export interface ChiSquareTest {
  readonly statistic: number;
  readonly degreesOfFreedom: number;
  readonly p: number;
}

export type LikelihoodRatioTest = ChiSquareTest;

/** Whether a group of columns adds to the others. `statistic` and `p` are `null` where that cannot be told. */
export interface TermTest {
  readonly name: string;
  readonly df: number;
  readonly statistic: number | null;
  readonly p: number | null;
  /** Wald's with robust errors or Firth's method. */
  readonly test: "likelihood-ratio" | "wald";
}

export type NoteCode =
  | "separated"
  | "redundant"
  | "penalised"
  | "class-weights"
  | "sampling-weights"
  | "few-clusters"
  | "too-many-parameters"
  | "iteration-limit"
  | "no-profile"
  | "wald-intervals";

/** Something that the reader of the table must know. Programs branch on `code`. */
export interface Note {
  readonly code: NoteCode;
  /** Whole sentences. They name no option, since the command and the library spell them differently. */
  readonly message: string;
}

/** A fit with its statistics, as plain JSON data. */
export interface Inference<L extends Label = Label> {
  /** Always finite and usable for prediction, also where estimates are withheld. */
  readonly model: Model<L>;
  readonly likelihood: "binary" | "multinomial" | "binomial" | "ordinal" | "conditional";
  readonly method: "maximum-likelihood" | "firth" | "penalised";
  /** The intercept, then the columns in order; with more than two classes, that for each but the first. Cut-points come last. */
  readonly terms: Term<L>[];
  /** Names of the terms that have no finite estimate. If single columns leave no row uncertain, only they and the intercepts. */
  readonly separated: string[];
  /** Names of the columns that separate the outcome by themselves. */
  readonly separating: string[];
  /** Names of the columns that are combinations of earlier ones, and were set aside. */
  readonly redundant: string[];
  readonly notes: Note[];
  /** The intervals' confidence level. */
  readonly level: number;
  readonly intervalMethod: IntervalMethod | null;
  /** Where the standard errors and the covariance come from. */
  readonly errors: "model" | "robust" | "clustered" | null;
  /** How many there are, if the errors are clustered. */
  readonly clusters?: number;
  /** Of the terms, in their order. */
  readonly covariance: (number | null)[][] | null;
  /** R, with a row for each term and R·Rᵀ the covariance. Predictions take their errors from it. `null` under separation. */
  readonly covarianceRoot: number[][] | null;
  /** The number of rows, or the sum of their weights if those are counts. */
  readonly observations: number;
  /** Without any penalty. Under separation, its limit. */
  readonly logLikelihood: number;
  readonly deviance: number;
  /** The deviance of the model with only intercepts and offsets. */
  readonly nullDeviance: number;
  /** 1 − deviance / nullDeviance. */
  readonly mcFaddenR2: number;
  readonly aic: number | null;
  readonly bic: number | null;
  /** Against the model with only intercepts and offsets. */
  readonly likelihoodRatio: LikelihoodRatioTest | null;
  /** With robust errors, the test of all slopes that takes its place. */
  readonly wald?: ChiSquareTest | null;
  /** If they were asked for. Empty where standard errors are withheld. */
  readonly termTests?: TermTest[];
  /** With `trials`. Far above its degrees of freedom, it shows that the counts vary more than the model allows. */
  readonly pearsonChiSquare?: number;
  readonly residualDegreesOfFreedom?: number | null;
}
