import { sum } from "../../core/sum.js";
import { allocateCopy, withScratch } from "../../kernels/memory.js";
import { checkOption, checkOptionNames, checkRowValues, checkWeights } from "../checks.js";
import type { Design } from "../design/design.js";
import { loadDesign } from "../design/load.js";
import { transposedProduct } from "../design/products.js";
import type { Matrix } from "../matrix.js";
import type { Label } from "../model.js";
import { type ProbabilityOptions, predictProba } from "../predict.js";
import { addScaled, dot, rowArray, zeros } from "../vectors.js";
import { type Predictors, predictorsOf, scoresOf, type UncertainModel } from "./predictors.js";
import type { Term } from "./result.js";
import { measuredEstimate } from "./terms.js";

/** For some columns, by number: one value for all rows, or one for each. */
export type ColumnValues = Readonly<Record<number, number | ArrayLike<number>>>;

/** A variable that is nudged, given by the derivatives of the columns that depend on it; or one that is switched. */
export type Effect =
  | { readonly name: string; readonly derivative: ColumnValues }
  | { readonly name: string; readonly from: ColumnValues; readonly to: ColumnValues };

/** The mean change in a class's probability. Its interval is Wald's. */
export type MarginalEffect<L extends Label = Label> = Pick<
  Term<L>,
  "name" | "class" | "estimate" | "standardError" | "z" | "p" | "interval"
>;

/** The rows as they would be with some columns cleared, and then some values added. */
interface Counterfactual {
  readonly cleared: number[];
  readonly added: { readonly column: number; readonly values: Float64Array }[];
  /** An effect is the sum over its counterfactuals and rows of factor × probability. */
  readonly factors: Float64Array;
}

/** A central difference over this change of the log-odds has nine digits. */
const NUDGE = 1e-4;

/** How much each effect changes the probability, on average over the rows of X. With over two classes, for each. */
export function marginalEffects<L extends Label>(
  fitted: UncertainModel<L>,
  X: Matrix,
  effects: Iterable<Effect>,
  options: ProbabilityOptions & { readonly weights?: ArrayLike<number> } = {},
): MarginalEffect<L>[] {
  const { model, level = 0.95 } = fitted;
  const { weights, offsets } = options;
  checkOptionNames(options, ["weights", "offsets"]);
  // This checks the model against X.
  predictProba(model, X, { offsets });
  return withScratch(() => {
    const predictors = predictorsOf(fitted);
    const design = loadDesign(X);
    checkWeights(weights, design.rows);
    const total = weights ? sum(weights) : design.rows;
    const shares = new Float64Array(design.rows).map((_, row) => (weights?.[row] ?? 1) / total);
    const measure = (effect: Effect) => {
      const counterfactuals = counterfactualsOf(effect, design, predictors, shares);
      return predictors.reported.map((k) => {
        const root = zeros(predictors.roots[0][0].length);
        const parts = counterfactuals.map((rows) =>
          withScratch(() => sumProbabilities(rows, k, predictors, design, offsets, root)),
        );
        const { estimate, standardError, z, p, interval } = measuredEstimate(
          sum(parts),
          Math.sqrt(dot(root, root)),
          level,
        );
        const label = model.classes.length > 2 && { class: model.classes[k] };
        return { name: effect.name, ...label, estimate, standardError, z, p, interval };
      });
    };
    return Array.from(effects, (effect) => withScratch(() => measure(effect))).flat();
  });
}

function counterfactualsOf(
  effect: Effect,
  { rows, columns }: Design,
  { coefficients }: Predictors,
  shares: Float64Array,
): Counterfactual[] {
  const load = (given: ColumnValues) => {
    const isValid = Boolean(given) && Object.keys(given).every((j) => /^\d+$/.test(j) && Number(j) < columns);
    const rule = `{ name, derivative } or { name, from, to }, on columns 0 to ${columns - 1}`;
    checkOption("effects", effect.name, isValid, rule);
    // Most indicators of a category are 0, and add nothing.
    return Object.entries(given)
      .filter(([, values]) => values !== 0)
      .map(([j, values]) => {
        const ofRows = typeof values === "number" ? new Float64Array(rows).fill(values) : values;
        checkRowValues(`the effect ${effect.name}`, ofRows, rows, Number.NEGATIVE_INFINITY);
        return { column: Number(j), values: Float64Array.from(ofRows) };
      });
  };
  if (!("derivative" in effect)) {
    return [effect.from, effect.to].map((given, isAfter) => ({
      added: load(given),
      cleared: Object.keys(given).map(Number),
      factors: isAfter ? shares : shares.map((share) => -share),
    }));
  }
  const slopes = load(effect.derivative);
  const steps = shares.map((_, row) => {
    let greatest = 0;
    for (const w of coefficients)
      for (const { column, values } of slopes)
        greatest = Math.max(greatest, Math.abs(w[column + 1] * values[row]));
    return greatest > 0 ? NUDGE / greatest : 1;
  });
  return [-1, 1].map((sign) => ({
    cleared: [],
    added: slopes.map(({ column, values }) => ({
      column,
      values: values.map((x, row) => sign * steps[row] * x),
    })),
    factors: shares.map((share, row) => (sign * share) / (2 * steps[row])),
  }));
}

/** Returns f = Σ factor × the probability of class k, and adds Rᵀ·∇f to `root`. */
function sumProbabilities(
  { cleared, added, factors }: Counterfactual,
  k: number,
  predictors: Predictors,
  design: Design,
  offsets: ArrayLike<number> | undefined,
  root: Float64Array,
): number {
  const { coefficients, roots, sign } = predictors;
  const kept = coefficients.map((w) => allocateCopy(Float64Array, w));
  for (const w of kept) for (const column of cleared) w[column + 1] = 0;
  const scores = scoresOf({ coefficients: kept, sign }, design, offsets);
  const [eta, slopes] = [0, 1].map(() => new Float64Array(roots.length));
  const derivatives = roots.map(() => rowArray(design.rows));
  let total = 0;
  for (let row = 0; row < design.rows; row++) {
    for (let m = 0; m < roots.length; m++) {
      eta[m] = scores[m][row];
      for (const { column, values } of added) eta[m] += coefficients[m][column + 1] * values[row];
    }
    total += factors[row] * predictors.probability(eta, k, slopes);
    for (let m = 0; m < roots.length; m++) derivatives[m][row] = factors[row] * slopes[m];
  }
  // The gradient in a predictor's coefficients is (1, X)ᵀ·derivatives, with X as it would be.
  for (const [m, ofTerms] of roots.entries()) {
    const gradient = transposedProduct(design, derivatives[m]);
    for (const column of cleared) gradient[column + 1] = 0;
    for (const { column, values } of added)
      gradient[column + 1] += dot(allocateCopy(Float64Array, values), derivatives[m]);
    for (const [term, row] of ofTerms.entries()) addScaled(root, gradient[term], row);
  }
  return total;
}
