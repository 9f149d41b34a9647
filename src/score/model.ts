import type { DecimalMark } from "../io/cells/numbers.js";
import type { FitStatus } from "../logistic/index.js";
import type { Expression } from "./expression.js";

export const MODEL_FORMAT = "thermologit-table-model";
/** Version 2 only added optional fields, so a file of version 1 is read as it is. */
export const MODEL_VERSION = 2;

export type Level = number | string;

/** Whether categories that differ only in letter case are different ones. */
export type LetterCase = "keep" | "ignore";

/** The level that stands for rare ones. */
export const POOLED = "(other)";

/** A column that a model reads: a number, or a category if it has `levels`. */
export interface Feature {
  readonly name: string;
  /** The first is the reference. */
  readonly levels?: Level[];
  /** The rare levels that became `POOLED`. */
  readonly pooled?: Level[];
  /** The number or level that stands in for a missing value. */
  readonly fill?: Level;
  /** The least and the greatest number that the fit saw. */
  readonly range?: [number, number];
  /** `%` or a currency sign, if the numbers were written with one. */
  readonly unit?: string;
  /** The decimal mark that the numbers were written with, where that was in doubt or a comma. */
  readonly decimal?: DecimalMark;
}

/** A spline's or a polynomial's functions of x, each as one polynomial between two knots. */
export interface Basis {
  readonly knots: number[];
  /**
   * `polynomials[function][piece][power]`. Piece i holds from `knots[i − 1]` on, in powers of x minus that knot.
   * Piece 0 holds below the first knot, in powers of x minus it.
   */
  readonly polynomials: number[][][];
}

/** One factor of a term, such as `race`, `log(lwt)` or `ns(age, 3)`. */
export interface Variable {
  readonly name: string;
  readonly value: Expression;
  readonly basis?: Basis;
  /** Of a category: the reference level has a column too, as in R when no other term stands for it. */
  readonly allLevels?: true;
  /** It is 1 where the column named by `value` is missing, and else 0. */
  readonly marksMissing?: true;
}

/** The product of some variables: one for a main effect, more for an interaction. */
export type FormulaTerm = Variable[];

/** How a table's columns become those of a design matrix. */
export interface Encoding {
  readonly features: Feature[];
  /** Default: each feature as it is. */
  readonly terms?: FormulaTerm[];
}

/** All that prediction needs, as plain JSON data. `JSON.stringify` saves it and `parseTableModel` reads it back. */
export interface TableModel extends Encoding {
  readonly format: typeof MODEL_FORMAT;
  readonly version: 1 | typeof MODEL_VERSION;
  /** As it was given, for the reader. Prediction uses `terms`. */
  readonly formula?: string;
  readonly target: string;
  /** With two classes, the reference and then the event; else all, sorted or from low to high. */
  readonly classes: Level[];
  /** Whether the first of two classes stands for every label but the second. */
  readonly againstRest: boolean;
  /** With two classes, the probability from which a row is given the second. */
  readonly threshold: number;
  /** A number for each column of the design matrix: a row for each class if multinomial, else one row. */
  readonly coefficients: number[][];
  readonly intercepts: number[];
  /** Of an ordinal model: P(class ≤ k) = σ(cutpoints[k] − log-odds). */
  readonly cutpoints?: number[];
  /** Of a conditional model: the column that names each row's matched set. */
  readonly strata?: string;
  /** R, where R·Rᵀ is the covariance of the estimates. Intervals for predictions need it. */
  readonly covarianceRoot?: number[][];
  readonly status: FitStatus;
  /** What is added to the log-odds. */
  readonly offset?: Expression;
  /** How columns are found: by a header's names, by position among `columnCount`, or by LIBSVM index. */
  readonly columns: "named" | "positional" | "libsvm";
  readonly columnCount?: number;
  readonly missing: string[];
  readonly notMissing?: string[];
  readonly letterCase?: LetterCase;
}
