// The functions of x that R's ns, poly and scale make, written out as polynomials so that scoring need not know them.
import type { Basis } from "../../score/model.js";

export type BasisRequest =
  | { readonly kind: "ns"; readonly df: number; readonly knots?: number[]; readonly boundary?: number[] }
  | { readonly kind: "poly"; readonly degree: number; readonly raw: boolean }
  | { readonly kind: "scale" };

/** Coefficients, from the constant up. */
type Polynomial = number[];

/** The basis for some values, which are sorted. Undefined if too few of them differ. */
export function learnBasis(request: BasisRequest, x: Float64Array): Basis | undefined {
  if (request.kind === "ns") {
    const { df, boundary = [x[0], x[x.length - 1]] } = request;
    const inside = x.filter((value) => value >= boundary[0] && value <= boundary[1]);
    const inner = request.knots ?? Array.from({ length: df - 1 }, (_, i) => quantile(inside, (i + 1) / df));
    const knots = [boundary[0], ...inner, boundary[1]];
    return knots.every((knot, i) => i === 0 || knot > knots[i - 1]) ? naturalSpline(knots) : undefined;
  }
  const degree = request.kind === "poly" ? request.degree : 1;
  if (x.filter((value, i) => value !== x[i - 1]).length <= degree) return undefined;
  const around = (centre: number, polynomials: Polynomial[]) => ({
    knots: [centre],
    polynomials: polynomials.map((polynomial) => [polynomial, polynomial]),
  });
  if (request.kind === "poly" && request.raw)
    return around(
      0,
      Array.from({ length: degree }, (_, power) => [...new Array(power + 1).fill(0), 1]),
    );
  const mean = x.reduce((sum, value) => sum + value) / x.length;
  // A column of length 1 has the standard deviation 1/√(n − 1).
  const factor = request.kind === "scale" ? Math.sqrt(x.length - 1) : 1;
  const polynomials = orthonormalPolynomials(
    x.map((value) => value - mean),
    degree,
  );
  return around(
    mean,
    polynomials.map((polynomial) => combine([factor], [polynomial])),
  );
}

/** R's default, type 7. */
export function quantile(sorted: Float64Array, share: number): number {
  const place = (sorted.length - 1) * share;
  const below = sorted[Math.floor(place)];
  return below + (place % 1) * (sorted[Math.ceil(place)] - below);
}

/** Σ factors[i] · polynomials[i] */
function combine(factors: readonly number[], polynomials: readonly Polynomial[]): Polynomial {
  const length = Math.max(...polynomials.map((polynomial) => polynomial.length));
  return Array.from({ length }, (_, power) =>
    polynomials.reduce((sum, polynomial, i) => sum + factors[i] * (polynomial[power] ?? 0), 0),
  );
}

const timesU = (polynomial: Polynomial) => [0, ...polynomial];
const derivative = (polynomial: Polynomial) => polynomial.slice(1).map((value, i) => (i + 1) * value);
const valueAt = (polynomial: Polynomial, u: number) => polynomial.reduceRight((sum, c) => sum * u + c, 0);

/** Of degrees 1 to `degree`, by the recurrence pₖ₊₁ = (u − αₖ)·pₖ − (‖pₖ‖²/‖pₖ₋₁‖²)·pₖ₋₁. */
function orthonormalPolynomials(u: Float64Array, degree: number): Polynomial[] {
  const found: Polynomial[] = [];
  let previous = { polynomial: [0], square: 1 };
  let polynomial = [1];
  for (let k = 0; k <= degree; k++) {
    const squares = u.map((value) => valueAt(polynomial, value) ** 2);
    const square = squares.reduce((sum, value) => sum + value);
    const alpha = squares.reduce((sum, value, i) => sum + value * u[i], 0) / square;
    if (k > 0) found.push(combine([1 / Math.sqrt(square)], [polynomial]));
    const following = combine(
      [1, -alpha, -square / previous.square],
      [timesU(polynomial), polynomial, previous.polynomial],
    );
    previous = { polynomial, square };
    polynomial = following;
  }
  return found;
}

/**
 * The combinations of cubic B-splines that do not bend at the outer knots, continued beyond them as straight lines.
 * They are those of R's `ns`: the first B-spline gives way to the intercept, and two Householder reflections turn
 * the others until only two of them bend at the ends. Those two are dropped.
 */
function naturalSpline(knots: number[]): Basis {
  const lastWidth = knots[knots.length - 1] - knots[knots.length - 2];
  const atEnd = (pieces: Polynomial[], order: number): number =>
    order === 0 ? valueAt(pieces[pieces.length - 1], lastWidth) : atEnd(pieces.map(derivative), order - 1);
  const bends = [(pieces: Polynomial[]) => 2 * pieces[0][2], (pieces: Polynomial[]) => atEnd(pieces, 2)];
  let splines = cubicBSplines(knots).slice(1);
  for (const bend of bends) splines = reflect(splines, splines.map(bend)).slice(1);
  return {
    knots,
    polynomials: splines.map((pieces) => [
      pieces[0].slice(0, 2),
      ...pieces,
      [atEnd(pieces, 0), atEnd(pieces, 1)],
    ]),
  };
}

/** Applies to the splines the reflection I − 2vvᵀ/vᵀv that takes the vector x to a multiple of (1, 0, 0…). */
function reflect(splines: Polynomial[][], x: number[]): Polynomial[][] {
  const norm = Math.hypot(...x);
  // The first entry is often zero but for rounding, which must not choose the sign.
  const v = x.with(0, x[0] + (x[0] < -1e-9 * norm ? -norm : norm));
  const scale = 2 / Math.hypot(...v) ** 2;
  return splines.map((pieces, i) =>
    pieces.map((_, piece) =>
      combine(
        v.map((value, j) => Number(i === j) - scale * v[i] * value),
        splines.map((spline) => spline[piece]),
      ),
    ),
  );
}

/**
 * `[spline][piece]`, by the recurrence of Cox and de Boor:
 *
 *     B(j, d) = (x − tⱼ)/(tⱼ₊d − tⱼ) · B(j, d − 1) + (tⱼ₊d₊₁ − x)/(tⱼ₊d₊₁ − tⱼ₊₁) · B(j + 1, d − 1)
 */
function cubicBSplines(knots: number[]): Polynomial[][] {
  const t = [...new Array(3).fill(knots[0]), ...knots, ...new Array(3).fill(knots[knots.length - 1])];
  const over = (width: number) => (width > 0 ? 1 / width : 0);
  const spline = (j: number, degree: number, piece: number): Polynomial => {
    if (degree === 0) return [Number(j === piece + 3)];
    const rising = spline(j, degree - 1, piece);
    const falling = spline(j + 1, degree - 1, piece);
    const up = over(t[j + degree] - t[j]);
    const down = over(t[j + degree + 1] - t[j + 1]);
    return combine(
      [up, up * (knots[piece] - t[j]), -down, down * (t[j + degree + 1] - knots[piece])],
      [timesU(rising), rising, timesU(falling), falling],
    );
  };
  return Array.from({ length: knots.length + 2 }, (_, j) =>
    knots.slice(1).map((_, piece) => spline(j, 3, piece)),
  );
}
