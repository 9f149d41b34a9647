export type Label = number | string | boolean;

export type FitStatus = "converged" | "separated" | "iteration-limit";

/** A fitted model, as plain JSON data. */
export interface Model<L extends Label = Label> {
  /** Sorted; numbers by value. */
  readonly classes: L[];
  /** Log-odds per unit of each column: one row, for the second class, with two classes; else a row a class. */
  readonly coefficients: number[][];
  readonly intercepts: number[];
  /** Of an ordinal model, whose classes are from low to high: P(y ≤ classes[k]) = σ(cutpoints[k] − x·w). */
  readonly cutpoints?: number[];
  readonly status: FitStatus;
}
