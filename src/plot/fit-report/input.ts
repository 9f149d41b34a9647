import { type Inference, type Label, type Matrix, type Model, predictProba } from "../../logistic/index.js";
import type { ShownTerm } from "../coefficient-table.js";

export interface FitReportInput {
  /** The rows that the model was fitted to. */
  readonly X: Matrix;
  readonly y: ArrayLike<Label>;
  readonly model: Model;
  /** Adds standard errors, tests and intervals. Without it, the model's coefficients are shown. */
  readonly inference?: Inference;
  readonly title?: string;
  /** The name of what is predicted. */
  readonly target?: string;
  /** Default: the names in `inference`, or x1, x2…. */
  readonly featureNames?: readonly string[];
  /** What to call each of `model.classes`. */
  readonly classNames?: readonly string[];
  readonly weights?: ArrayLike<number>;
  readonly offsets?: ArrayLike<number>;
  /** With two classes, the second is predicted from this probability up. Default 0.5. */
  readonly threshold?: number;
  /** A textbook solver's loss by epoch. */
  readonly losses?: readonly number[];
  /** The sentence under the title. Default: what the model is of. */
  readonly subtitle?: string;
  /** The fitted outcomes, where they are not `predictProba` of the rows: for trials and matched sets. */
  readonly cases?: Cases;
  /** The same outcomes as predicted by models that had not seen them. The curves are then drawn of these. */
  readonly heldOut?: Cases;
  /** A value of the only column, to mark on the data. */
  readonly cutoff?: number;
  /** More text and tables, shown before the plots. */
  readonly sections?: readonly ReportSection[];
  /** Shown at the top, after those of `inference`. */
  readonly notes?: readonly string[];
  readonly facts?: readonly (readonly [name: string, value: string | number])[];
}

/** Outcomes beside their probabilities. */
export interface Cases {
  /** Indexes into the model's classes. */
  readonly y: ArrayLike<number>;
  /** As `predictProba` lays them out. */
  readonly probabilities: ArrayLike<number>;
  readonly weights?: ArrayLike<number>;
  /** Each case's row of `X`. Default: the same number. */
  readonly rows?: ArrayLike<number>;
}

export interface ReportSection {
  readonly heading: string;
  readonly text?: readonly string[];
  /** A table, with its headings first. */
  readonly rows?: readonly (readonly string[])[];
}

/** The input with its defaults filled in. */
export interface ShownFit extends FitReportInput {
  readonly featureNames: readonly string[];
  readonly classNames: readonly string[];
  readonly cases: Cases;
  /** Those of the inference, or else the model's own coefficients, with their classes by name. */
  readonly terms: readonly ShownTerm[];
}

export const INTERCEPT = "(intercept)";

export function withDefaults(input: FitReportInput): ShownFit {
  const { model, inference } = input;
  const slopes = inference?.terms.filter(({ name }) => name !== INTERCEPT);
  const featureNames = model.coefficients[0].map(
    (_, j) => input.featureNames?.[j] ?? slopes?.[j].name ?? `x${j + 1}`,
  );
  const classNames = model.classes.map((label, k) => input.classNames?.[k] ?? String(label));
  const terms =
    inference?.terms.map((term) => ({
      ...term,
      class: term.class === undefined ? undefined : classNames[model.classes.indexOf(term.class)],
    })) ??
    model.coefficients.flatMap((row, k) =>
      [model.intercepts[k], ...row].map((estimate, j) => ({
        name: j === 0 ? INTERCEPT : featureNames[j - 1],
        class: model.coefficients.length > 1 ? classNames[k] : undefined,
        estimate,
      })),
    );
  return { ...input, featureNames, classNames, terms, cases: input.cases ?? fittedCases(input) };
}

function fittedCases({ X, y, model, weights, offsets }: FitReportInput): Cases {
  // A class whose rows all have weight 0 is in the data, but not in the model.
  const codes = Int32Array.from({ length: y.length }, (_, i) => Math.max(0, model.classes.indexOf(y[i])));
  return { y: codes, probabilities: predictProba(model, X, { offsets }), weights };
}
