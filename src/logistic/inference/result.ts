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

export interface LikelihoodRatioTest {
  readonly statistic: number;
  readonly degreesOfFreedom: number;
  readonly p: number;
}

export type NoteCode =
  | "separated"
  | "redundant"
  | "penalised"
  | "class-weights"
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
  readonly method: "maximum-likelihood" | "firth" | "penalised";
  /** The intercept, then the columns in order; with more than two classes, that for each but the first. */
  readonly terms: Term<L>[];
  /** Names of the terms that have no finite estimate. */
  readonly separated: string[];
  /** Names of the columns that are combinations of earlier ones, and were set aside. */
  readonly redundant: string[];
  readonly notes: Note[];
  /** The intervals' confidence level. */
  readonly level: number;
  readonly intervalMethod: IntervalMethod | null;
  /** The number of rows, or the sum of their weights. */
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
}
