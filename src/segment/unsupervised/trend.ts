import { allocateCopy, withScratch } from "../../kernels/memory.js";
import { factorCholesky, solveCholesky } from "../../logistic/cholesky.js";
import { extremesOf, percentilesOf } from "../../regions/order-statistics.js";
import { type Raster, toCells } from "./cells.js";
import { otsuSplit } from "./otsu.js";

const DEGREE = 5;
/** The exponents of every xⁱ·yʲ up to that degree but the constant, which has no slope. */
const POWERS = Array.from({ length: DEGREE + 1 }, (_, i) =>
  Array.from({ length: DEGREE + 1 - i }, (_, j) => [i, j]),
)
  .flat()
  .slice(1);
const TERMS = POWERS.length;
const CELLS_ACROSS = 23;
const ROUNDS = 4;
/** A difference this many times the median misfit is an edge. */
const EDGE = 4.5;
/** The subject's own slopes are not the background's, but they steady the surface where nothing else is seen. */
const SUBJECT_WEIGHT = 0.01;
/** An edge counts as no slope with this weight, which keeps the surface level where there is nothing else. */
const LEAST_WEIGHT = 1e-6;

interface Samples {
  readonly values: Float32Array;
  /** `TERMS` for each cell. */
  readonly terms: Float64Array;
  /** Neighbouring cells: pair k is `from[k]` and `to[k]`. */
  readonly from: readonly number[];
  readonly to: readonly number[];
}

/**
 * The slow drift of the background, up to a constant: a polynomial fitted to the *differences* between
 * neighbouring cells, with Tukey's biweight. A subject of any size changes mainly the few differences across its
 * outline, whereas a fit to the values would tilt towards it.
 */
export function fitTrend(raster: Raster): Raster {
  let coefficients: Float64Array = new Float64Array(TERMS);
  const { side, means } = toCells(raster, Math.ceil(Math.max(raster.width, raster.height) / CELLS_ACROSS), 1);
  if (Math.min(means.width, means.height) > DEGREE) {
    const samples = sample(means, side, raster);
    for (let round = 0; round < ROUNDS; round++) coefficients = refit(samples, coefficients, round > 0);
  }
  return evaluate(coefficients, raster);
}

/** The powers of a position that runs from −1 to 1 across the raster. */
function powersAt(position: number, size: number): number[] {
  const powers = [1];
  for (let power = 0; power < DEGREE; power++) powers.push(powers[power] * ((2 * position) / size - 1));
  return powers;
}

function sample({ width, height, values }: Raster, side: number, raster: Raster): Samples {
  const centre = (cell: number, size: number) => (side * cell + Math.min(side * (cell + 1), size)) / 2;
  const terms = new Float64Array(values.length * TERMS);
  const [from, to]: number[][] = [[], []];
  const link = (a: number, b: number) => {
    from.push(a);
    to.push(b);
  };
  for (let y = 0, cell = 0; y < height; y++) {
    const down = powersAt(centre(y, raster.height), raster.height);
    for (let x = 0; x < width; x++, cell++) {
      const across = powersAt(centre(x, raster.width), raster.width);
      for (let term = 0; term < TERMS; term++)
        terms[cell * TERMS + term] = across[POWERS[term][0]] * down[POWERS[term][1]];
      if (x > 0) link(cell - 1, cell);
      if (y > 0) link(cell - width, cell);
    }
  }
  return { values, terms, from, to };
}

/** One round of reweighted least squares. The subject can be told only once some trend is taken out. */
function refit(
  { values, terms, from, to }: Samples,
  coefficients: Float64Array,
  tellSubject: boolean,
): Float64Array {
  const residuals = values.map((value, cell) => {
    let residual = value;
    for (let term = 0; term < TERMS; term++) residual -= terms[cell * TERMS + term] * coefficients[term];
    return residual;
  });
  const misfits = new Float32Array(from.length).map((_, pair) =>
    Math.abs(residuals[to[pair]] - residuals[from[pair]]),
  );
  const edge = EDGE * percentilesOf(misfits, 50)[0];
  if (edge === 0) return coefficients;
  const { threshold } = otsuSplit(residuals, percentilesOf(residuals, 20)[0], extremesOf(residuals)[1]);

  const row = new Float64Array(TERMS);
  const equations = { gram: new Float64Array(TERMS * TERMS), moments: new Float64Array(TERMS) };
  for (let pair = 0; pair < from.length; pair++) {
    const inSubject = tellSubject && Math.max(residuals[from[pair]], residuals[to[pair]]) > threshold;
    const closeness = Math.max(0, 1 - (misfits[pair] / edge) * (misfits[pair] / edge));
    const weight = Math.max(LEAST_WEIGHT, closeness * closeness * (inSubject ? SUBJECT_WEIGHT : 1));
    for (let i = 0; i < TERMS; i++) row[i] = terms[to[pair] * TERMS + i] - terms[from[pair] * TERMS + i];
    addEquation(equations, row, closeness > 0 ? values[to[pair]] - values[from[pair]] : 0, weight);
  }
  return solve(equations);
}

interface NormalEquations {
  /** The lower triangle of Σ w·row·rowᵀ. */
  readonly gram: Float64Array;
  /** Σ w·row·target. */
  readonly moments: Float64Array;
}

function addEquation(
  { gram, moments }: NormalEquations,
  row: Float64Array,
  target: number,
  weight: number,
): void {
  for (let i = 0; i < row.length; i++) {
    const weighted = weight * row[i];
    moments[i] += weighted * target;
    for (let j = 0, at = i * row.length; j <= i; j++, at++) gram[at] += weighted * row[j];
  }
}

function solve({ gram, moments }: NormalEquations): Float64Array {
  return withScratch(() => {
    const [factored, solution] = [gram, moments].map((numbers) => allocateCopy(Float64Array, numbers));
    factorCholesky(factored, TERMS);
    solveCholesky(factored, solution);
    return solution.slice();
  });
}

function evaluate(coefficients: Float64Array, { width, height }: Raster): Raster {
  const values = new Float32Array(width * height);
  const ofX = new Float64Array(DEGREE + 1);
  for (let y = 0; y < height; y++) {
    const down = powersAt(y + 0.5, height);
    ofX.fill(0);
    for (let term = 0; term < TERMS; term++)
      ofX[POWERS[term][0]] += coefficients[term] * down[POWERS[term][1]];
    for (let x = 0; x < width; x++) {
      const position = (2 * x + 1) / width - 1;
      let value = 0;
      for (let i = DEGREE; i >= 0; i--) value = value * position + ofX[i];
      values[y * width + x] = value;
    }
  }
  return { width, height, values };
}
