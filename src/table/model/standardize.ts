import { bareEstimate, type DenseMatrix, type Inference, type SparseMatrix } from "../../logistic/index.js";

type TypedMatrix = DenseMatrix | SparseMatrix;

/** A copy of X with each column divided by its standard deviation, so that a penalty treats all units alike. */
export function standardize(
  X: TypedMatrix,
  weights?: Float64Array,
): { X: TypedMatrix; spreads: Float64Array } {
  const spreads = standardDeviations(X, weights).map((deviation) => deviation || 1);
  const data = new Float64Array(X.data.length);
  forEachEntry(X, (_, column, entry) => {
    data[entry] = X.data[entry] / spreads[column];
  });
  return { X: { ...X, data }, spreads };
}

/** A penalised fit to scaled columns, as log-odds per unit of the original ones. It has only estimates to convert. */
export function toOriginalUnits(
  inference: Inference,
  spreads: Float64Array,
  termNames: readonly string[],
): Inference {
  const coefficients = inference.model.coefficients.map((row) => row.map((value, j) => value / spreads[j]));
  const spreadOf = new Map(termNames.map((name, j) => [name, spreads[j]]));
  const terms = inference.terms.map((term) => {
    const spread = spreadOf.get(term.name);
    return spread && term.estimate !== null ? { ...term, ...bareEstimate(term.estimate / spread) } : term;
  });
  return { ...inference, model: { ...inference.model, coefficients }, terms };
}

/** √(Σ w·(x − x̄)² / Σ w), in two passes. It is 0 for a column that varies only by rounding. */
function standardDeviations(X: TypedMatrix, weights?: Float64Array): Float64Array {
  const total = weights?.reduce((sum, weight) => sum + weight) ?? X.rows;
  const [means, squares, storedWeights] = [0, 1, 2].map(() => new Float64Array(X.columns));
  forEachEntry(X, (row, column, entry) => {
    means[column] += ((weights?.[row] ?? 1) / total) * X.data[entry];
  });
  forEachEntry(X, (row, column, entry) => {
    const weight = weights?.[row] ?? 1;
    squares[column] += weight * (X.data[entry] - means[column]) ** 2;
    storedWeights[column] += weight;
  });
  return squares.map((stored, j) => {
    const ofZeros = Math.max(0, total - storedWeights[j]) * means[j] ** 2;
    const deviation = Math.sqrt((stored + ofZeros) / total);
    return deviation > 1e-9 * Math.abs(means[j]) ? deviation : 0;
  });
}

function forEachEntry(X: TypedMatrix, visit: (row: number, column: number, entry: number) => void): void {
  for (let row = 0; row < X.rows; row++) {
    if ("indptr" in X) for (let k = X.indptr[row]; k < X.indptr[row + 1]; k++) visit(row, X.indices[k], k);
    else for (let column = 0; column < X.columns; column++) visit(row, column, row * X.columns + column);
  }
}
