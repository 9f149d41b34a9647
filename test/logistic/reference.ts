// Simulated problems, and the formulas written plainly, against which the kernels and solvers are held.
import { seededRandom, standardNormal } from "../../src/core/random.js";

export const T = { X: [0, 0, 0, 0, 1, 1, 1, 1].map((x) => [x]), y: [0, 0, 0, 1, 0, 1, 1, 1] };

export function plainProbabilities({ coefficients, intercepts }, row, offset = 0) {
  const scores = coefficients.map((w, k) =>
    w.reduce((z, slope, j) => z + slope * row[j], intercepts[k] + offset),
  );
  if (scores.length === 1) scores.unshift(0);
  const terms = scores.map((z) => Math.exp(z - Math.max(...scores)));
  const sum = terms.reduce((a, b) => a + b);
  return terms.map((term) => term / sum);
}

/** The objective of `fit`, and the gradient of its smooth part as a row an output, intercept first. */
export function plainObjective(
  model,
  X,
  y,
  { l1 = 0, l2 = 0, weights = undefined, offsets = undefined } = {},
) {
  const gradient = model.coefficients.map((w) => [0, ...w.map((slope) => l2 * slope)]);
  const total = weights ? weights.reduce((a, b) => a + b) : X.length;
  let value = model.coefficients.flat().reduce((sum, w) => sum + (l2 / 2) * w * w + l1 * Math.abs(w), 0);
  for (const [i, row] of X.entries()) {
    const weight = (weights?.[i] ?? 1) / total;
    const p = plainProbabilities(model, row, offsets?.[i]);
    if (weight > 0) value -= weight * Math.log(p[y[i]]);
    for (const [output, sums] of gradient.entries()) {
      const k = gradient.length === 1 ? 1 : output;
      const residual = weight * (p[k] - Number(y[i] === k));
      sums[0] += residual;
      for (let j = 0; j < row.length; j++) sums[j + 1] += residual * row[j];
    }
  }
  return { value, gradient };
}

/** How far a model is from meeting the conditions for an optimum: 0 exactly there, since the problem is convex. */
export function optimalityError(model, X, y, options = {}) {
  const { l1 = 0 } = options;
  const errors = plainObjective(model, X, y, options).gradient.flatMap(([inIntercept, ...slopes], k) => [
    Math.abs(inIntercept),
    ...slopes.map((g, j) => {
      const w = model.coefficients[k][j];
      return w === 0 ? Math.abs(g) - l1 : Math.abs(g + l1 * Math.sign(w));
    }),
  ]);
  return errors.reduce((a, b) => Math.max(a, b));
}

/** Normal columns with a common factor, of which a share `density` of entries is kept, and labels from a softmax. */
export function simulate({
  rows,
  columns,
  classes = 2,
  seed = 1,
  density = 1,
  correlation = 0.5,
  strength = 1,
}) {
  const random = seededRandom(seed);
  const normals = (length, scale) => Array.from({ length }, () => scale * standardNormal(random));
  const outputs = classes === 2 ? 1 : classes;
  const truth = {
    coefficients: Array.from({ length: outputs }, () =>
      normals(columns, strength / Math.sqrt(columns * density)),
    ),
    intercepts: normals(outputs, 0.3),
  };
  const X = Array.from({ length: rows }, () => {
    const common = Math.sqrt(correlation) * standardNormal(random);
    return Array.from({ length: columns }, () =>
      random() < density ? common + Math.sqrt(1 - correlation) * standardNormal(random) : 0,
    );
  });
  const y = X.map((row) => {
    let left = random();
    return plainProbabilities(truth, row).findIndex((p) => {
      left -= p;
      return left < 0;
    });
  });
  return { X, y };
}

export function toDense(X, kind = Float64Array) {
  return { rows: X.length, columns: X[0].length, data: kind.from(X.flat()) };
}

export function toSparse(X, kind = Float64Array) {
  const [data, indices, indptr] = [[], [], [0]];
  for (const row of X) {
    for (const [j, value] of row.entries()) {
      if (value === 0) continue;
      data.push(value);
      indices.push(j);
    }
    indptr.push(data.length);
  }
  return {
    rows: X.length,
    columns: X[0].length,
    data: kind.from(data),
    indices: Int32Array.from(indices),
    indptr: Int32Array.from(indptr),
  };
}

export function largestDifference(a, b) {
  const [first, second] = [Array.from(a).flat(), Array.from(b).flat()];
  if (first.length !== second.length) return Number.POSITIVE_INFINITY;
  return first.reduce((largest, value, i) => Math.max(largest, Math.abs(value - second[i])), 0);
}
