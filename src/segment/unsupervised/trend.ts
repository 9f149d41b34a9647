import { allocateZeros } from "../../kernels/memory.js";
import { factorCholesky, solveCholesky } from "../../logistic/cholesky.js";
import { percentilesOf } from "../../regions/index.js";
import { type Canvas, newPlanes, type Plane, valuesOf } from "../image/canvas.js";
import { gridOf, shrinkToPlane } from "../image/resample.js";

const DEGREE = 5;
/** The exponents of every xⁱ·yʲ up to that degree but the constant, which has no slope. */
const POWERS = Array.from({ length: DEGREE + 1 }, (_, i) =>
  Array.from({ length: DEGREE + 1 - i }, (_, j) => [i, j]),
)
  .flat()
  .slice(1);
const CELLS_ACROSS = 24;
const ROUNDS = 4;
/** A difference this many times the median misfit is an edge. */
const EDGE = 4.5;
/** Keeps the surface level where only edges are seen. */
const RIDGE = 1e-5;

/** From one cell to its neighbour: the change in value, and in each of the polynomial's terms. */
interface Difference {
  readonly change: number;
  readonly terms: readonly number[];
}

/**
 * The slow drift of the background, up to a constant: a polynomial fitted to the *differences* between
 * neighbouring cells, with Tukey's biweight. A subject of any size changes mainly the few differences across its
 * outline, whereas a fit to the values would tilt towards it.
 */
export function fitTrend(canvas: Canvas, level: Plane): Plane {
  const differences = differencesOf(canvas, level);
  let coefficients: Float64Array = new Float64Array(POWERS.length);
  for (let round = 0; round < ROUNDS && differences.length > 0; round++)
    coefficients = refit(differences, coefficients);

  const trend = newPlanes(canvas);
  const values = valuesOf(canvas, trend);
  for (let y = 0, at = 0; y < canvas.height; y++) {
    const ofX = new Float64Array(DEGREE + 1);
    for (const [term, [i, j]] of POWERS.entries())
      ofX[i] += coefficients[term] * centred(y + 0.5, canvas.height) ** j;
    for (let x = 0; x < canvas.width; x++, at++) {
      const across = centred(x + 0.5, canvas.width);
      let value = 0;
      for (let i = DEGREE; i >= 0; i--) value = value * across + ofX[i];
      values[at] = value;
    }
  }
  return trend;
}

/** A position as it runs from −1 to 1 across the frame. */
function centred(position: number, size: number): number {
  return (2 * position) / size - 1;
}

/** None if the frame is too small to determine the polynomial. */
function differencesOf(canvas: Canvas, level: Plane): Difference[] {
  const side = Math.ceil(Math.max(canvas.width, canvas.height) / CELLS_ACROSS);
  const [columns, rows] = [Math.round(canvas.width / side), Math.round(canvas.height / side)];
  if (Math.min(columns, rows) <= DEGREE) return [];
  const grid = gridOf(canvas, side);
  const means = valuesOf(grid, shrinkToPlane(valuesOf(canvas, level), canvas, side, 0));
  const cells = Array.from({ length: columns * rows }, (_, cell) => {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    const [x, y] = [centred(side * (column + 0.5), canvas.width), centred(side * (row + 0.5), canvas.height)];
    return { mean: means[row * grid.width + column], terms: POWERS.map(([i, j]) => x ** i * y ** j) };
  });
  return cells.flatMap((to, cell) =>
    [cell % columns > 0 && cells[cell - 1], cells[cell - columns]].flatMap((from) =>
      from ? { change: to.mean - from.mean, terms: to.terms.map((term, k) => term - from.terms[k]) } : [],
    ),
  );
}

/** One round of reweighted least squares, by the normal equations. */
function refit(differences: readonly Difference[], coefficients: Float64Array): Float64Array {
  const misfits = Float32Array.from(differences, ({ change, terms }) =>
    Math.abs(terms.reduce((rest, term, k) => rest - term * coefficients[k], change)),
  );
  const edge = EDGE * percentilesOf(misfits, 50)[0];
  if (edge === 0) return coefficients;
  const size = POWERS.length;
  const gram = allocateZeros(Float64Array, size * size);
  const solution = allocateZeros(Float64Array, size);
  for (const [pair, { change, terms }] of differences.entries()) {
    const weight = Math.max(0, 1 - (misfits[pair] / edge) ** 2) ** 2;
    for (let i = 0; i < size; i++) {
      solution[i] += weight * terms[i] * change;
      for (let j = 0; j <= i; j++) gram[i * size + j] += weight * terms[i] * terms[j];
    }
  }
  for (let i = 0; i < size; i++) gram[i * size + i] += RIDGE;
  factorCholesky(gram, size);
  solveCholesky(gram, solution);
  return solution;
}
