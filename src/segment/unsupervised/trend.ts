import { allocateCopy, withScratch } from "../../kernels/memory.js";
import { factorCholesky, solveCholesky } from "../../logistic/cholesky.js";
import { type Plane, percentilesOf, toCells } from "./cells.js";

const DEGREE = 5;
/** Every xⁱ·yʲ up to that degree but the constant, which has no slope. */
const POWERS = Array.from({ length: DEGREE + 1 }, (_, i) =>
  Array.from({ length: DEGREE + 1 - i }, (_, j) => [i, j]),
)
  .flat()
  .slice(1);
const TERMS = POWERS.length;
const CELLS_ACROSS = 32;
const ROUNDS = 5;
/** A difference this many times the median misfit is an edge, and has no weight. */
const EDGE = 4.5;
/** Keeps the surface level where edges leave it no data, relative to each term's whole sum of squares. */
const RIDGE = 1e-5;

/**
 * The slow drift of the background, up to a constant: a polynomial fitted to the *differences* between
 * neighbouring cells, with Tukey's biweight. A subject of any size changes only the few differences across its
 * outline, whereas a fit to the values would tilt towards it.
 */
export function fitTrend(plane: Plane): Plane {
  const { side, means } = toCells(plane, Math.ceil(Math.max(plane.width, plane.height) / CELLS_ACROSS), 1);
  const { rows, steps } = differences(
    means,
    (cell, size) => powersAt((side * cell + Math.min(side * (cell + 1), size)) / 2, size),
    plane,
  );
  let coefficients: ArrayLike<number> = new Float64Array(TERMS);
  if (Math.min(means.width, means.height) > DEGREE) {
    for (let round = 0; round < ROUNDS; round++) coefficients = refit(rows, steps, coefficients);
  }
  return evaluate(coefficients, plane);
}

/** The powers of a position that runs from −1 to 1 across the plane. */
function powersAt(position: number, size: number): number[] {
  return Array.from({ length: DEGREE + 1 }, (_, power) => ((2 * position) / size - 1) ** power);
}

function differences(cells: Plane, powersOf: (cell: number, size: number) => number[], plane: Plane) {
  const { width, height, values } = cells;
  const across = Array.from({ length: width }, (_, x) => powersOf(x, plane.width));
  const down = Array.from({ length: height }, (_, y) => powersOf(y, plane.height));
  const steps = new Float32Array(2 * values.length - width - height);
  const rows = new Float64Array(steps.length * TERMS);
  let row = 0;
  const add = (x: number, y: number, nextX: number, nextY: number) => {
    for (let term = 0; term < TERMS; term++) {
      const i = POWERS[term][0];
      const j = POWERS[term][1];
      rows[row * TERMS + term] = across[nextX][i] * down[nextY][j] - across[x][i] * down[y][j];
    }
    steps[row++] = values[nextY * width + nextX] - values[y * width + x];
  };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (x + 1 < width) add(x, y, x + 1, y);
      if (y + 1 < height) add(x, y, x, y + 1);
    }
  }
  return { rows, steps };
}

/** One round of reweighted least squares. */
function refit(rows: Float64Array, steps: Float32Array, coefficients: ArrayLike<number>): ArrayLike<number> {
  const misfits = steps.map((step, row) => {
    let fitted = 0;
    for (let term = 0; term < TERMS; term++) fitted += rows[row * TERMS + term] * coefficients[term];
    return Math.abs(step - fitted);
  });
  const edge = EDGE * percentilesOf(misfits, 50)[0];
  const [gram, moments] = [new Float64Array(TERMS * TERMS), new Float64Array(TERMS)];
  for (let row = 0, at = 0; row < steps.length; row++, at += TERMS) {
    const weight = misfits[row] < edge ? (1 - (misfits[row] / edge) ** 2) ** 2 : 0;
    for (let a = 0; a < TERMS; a++) {
      gram[a * TERMS + a] += RIDGE * rows[at + a] * rows[at + a];
      const weighted = weight * rows[at + a];
      if (weighted === 0) continue;
      moments[a] += weighted * steps[row];
      for (let b = 0; b <= a; b++) gram[a * TERMS + b] += weighted * rows[at + b];
    }
  }
  return edge > 0 ? solve(gram, moments) : coefficients;
}

function solve(gram: Float64Array, moments: Float64Array): Float64Array {
  return withScratch(() => {
    const [factored, solution] = [gram, moments].map((numbers) => allocateCopy(Float64Array, numbers));
    factorCholesky(factored, TERMS);
    solveCholesky(factored, solution);
    return solution.slice();
  });
}

function evaluate(coefficients: ArrayLike<number>, { width, height }: Plane): Plane {
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const down = powersAt(y + 0.5, height);
    const ofX = new Float64Array(DEGREE + 1);
    for (const [term, [i, j]] of POWERS.entries()) ofX[i] += coefficients[term] * down[j];
    for (let x = 0; x < width; x++) {
      let value = 0;
      for (let i = DEGREE; i >= 0; i--) value = value * ((2 * x + 1) / width - 1) + ofX[i];
      values[y * width + x] = value;
    }
  }
  return { width, height, values };
}
