// Simulated problems. Any size and seed may be asked for: nothing in the solver knows of these.
import { type Random, seededRandom, standardNormal } from "../../src/core/random.js";
import type { DenseMatrix, SparseMatrix } from "../../src/logistic/matrix.js";

export interface Data {
  readonly X: DenseMatrix | SparseMatrix;
  /** Class numbers. */
  readonly y: Int32Array;
}

export interface Shape {
  readonly rows: number;
  readonly columns: number;
  readonly classes?: number;
  readonly seed: number;
}

/** Independent standard normal columns. */
export function independent({ rows, columns, classes = 2, seed }: Shape): Data {
  const random = seededRandom(seed);
  const X = { rows, columns, data: new Float64Array(rows * columns).map(() => standardNormal(random)) };
  return { X, y: drawLabels(X, classes, columns, random) };
}

/** Each column has correlation 0.9 with the one before. */
export function correlated({ rows, columns, classes = 2, seed }: Shape): Data {
  const { X } = independent({ rows, columns, seed });
  for (let at = 0; at < X.data.length; at++) {
    if (at % columns > 0) X.data[at] = 0.9 * X.data[at - 1] + Math.sqrt(0.19) * X.data[at];
  }
  return { X, y: drawLabels(X, classes, columns, seededRandom(seed + 1)) };
}

/** Correlated columns, a fifth of them log-normal and a fifth rare flags, in unlike units, sorted by label. */
export function awkward({ rows, columns, classes = 2, seed }: Shape): Data {
  const { X } = correlated({ rows, columns, seed });
  const random = seededRandom(seed + 2);
  const flagRate = Math.max(20 / rows, 2e-4);
  for (let at = 0; at < X.data.length; at++) {
    const kind = (at % columns) % 5;
    if (kind === 1) X.data[at] = Math.exp(1.5 * X.data[at]) / 9;
    if (kind === 3) X.data[at] = random() < flagRate ? 1 : 0;
  }
  const labels = drawLabels(X, classes, columns, random);
  const units = Array.from({ length: columns }, (_, j) => (j % 5 === 3 ? 1 : 10 ** (4 * random() - 1)));
  const order = Int32Array.from(labels.keys()).sort((a, b) => labels[a] - labels[b]);
  const data = X.data.map((_, at) => {
    const j = at % columns;
    return (X.data[order[(at - j) / columns] * columns + j] + (j % 5 === 0 ? 5 : 0)) * units[j];
  });
  return { X: { rows, columns, data }, y: order.map((row) => labels[row]) };
}

/** Like a bag of words: a column's frequency falls with its rank. */
export function sparse({ rows, columns, classes = 2, seed }: Shape, entriesARow: number): Data {
  const random = seededRandom(seed);
  const indices = new Int32Array(rows * entriesARow);
  for (let row = 0; row < rows; row++) {
    const words = new Set<number>();
    while (words.size < entriesARow) words.add(Math.floor(10 * (1 + columns / 10) ** random()) - 10);
    indices.set(Int32Array.from(words).sort(), row * entriesARow);
  }
  const indptr = new Int32Array(rows + 1).map((_, row) => row * entriesARow);
  const X = {
    rows,
    columns,
    data: new Float64Array(indices.length).map(() => 0.5 + random()),
    indices,
    indptr,
  };
  return { X, y: drawLabels(X, classes, entriesARow, random) };
}

/** Draws from a softmax in which half the coefficients are 0: the greatest of score plus Gumbel noise. */
function drawLabels(X: Data["X"], classes: number, entriesARow: number, random: Random): Int32Array {
  const truth = Array.from({ length: classes }, () => new Float64Array(X.columns));
  for (let j = 0; j < X.columns; j++) {
    if (random() < 0.5) for (const w of truth) w[j] = (2 * standardNormal(random)) / Math.sqrt(entriesARow);
  }
  const indices = "indices" in X ? X.indices : undefined;
  return new Int32Array(X.rows).map((_, row) => {
    const scores = truth.map((w) => {
      let z = -Math.log(-Math.log(random()));
      for (let j = 0, at = row * entriesARow; j < entriesARow; j++, at++)
        z += w[indices ? indices[at] : j] * X.data[at];
      return z;
    });
    return scores.indexOf(Math.max(...scores));
  });
}
