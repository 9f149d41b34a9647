// Which rows a fit of two classes rests on or misses, and which columns repeat each other. All follow R's `glm`.
import { argsort } from "../../core/argsort.js";
import { sum } from "../../core/sum.js";
import { withScratch } from "../../kernels/memory.js";
import { checkOption, checkOptionNames } from "../checks.js";
import { factorCholesky, solveCholesky } from "../cholesky.js";
import { parametersOf } from "../fit.js";
import { factorHessian, heldParameters, lossHessian } from "../hessian.js";
import { loadProblem } from "../load-problem.js";
import { checkShape, type Matrix } from "../matrix.js";
import type { Label } from "../model.js";
import { predictProba } from "../predict.js";
import { evaluatedAt } from "../solver/minimize.js";
import { NO_PENALTY, penalisedLoss, recode } from "../solver/objective.js";
import { zeros } from "../vectors.js";
import { areSamplingWeights } from "../weights.js";
import { informationRoot, pairProducts } from "./covariance.js";
import { chiSquareP } from "./distributions.js";
import { leverages } from "./leverage.js";
import { type ColumnGroup, checkColumnGroups, type InferOptions, MOST_PARAMETERS } from "./options.js";
import type { Inference } from "./result.js";
import { contrastOf, defineTerms } from "./terms.js";

/** The first four are as `infer` was given them. */
export interface DiagnosticOptions
  extends Pick<InferOptions, "weights" | "weightKind" | "offsets" | "trials"> {
  /** The groups of columns that get a GVIF. Default: each column by itself. */
  readonly terms?: readonly ColumnGroup[];
}

export interface Diagnostics {
  /** These four have an entry for each row. */
  readonly leverage: number[];
  /** `null` where the leverage is 1. */
  readonly cooksDistance: (number | null)[];
  readonly pearsonResiduals: number[];
  readonly devianceResiduals: number[];
  /** How many times the other columns inflate a group's variance (Fox and Monette, 1992). */
  readonly gvif: { readonly name: string; readonly df: number; readonly gvif: number | null }[];
  /** Observed against expected events in the tenths of the risk. `null` with sampling weights, or under three groups. */
  readonly hosmerLemeshow: { readonly statistic: number; readonly df: number; readonly p: number } | null;
}

const RISK_GROUPS = 10;

export function diagnostics<L extends Label>(
  inference: Inference<L>,
  X: Matrix,
  y: ArrayLike<L>,
  options: DiagnosticOptions = {},
): Diagnostics {
  const { model, likelihood, terms: estimated } = inference;
  const { weights, offsets, trials } = options;
  const { rows, columns } = checkShape(X);
  checkOptionNames(options, ["weights", "weightKind", "offsets", "trials", "terms"]);
  checkOption(
    "likelihood",
    likelihood,
    likelihood === (trials ? "binomial" : "binary"),
    '"binary", or "binomial" with its `trials`',
  );
  checkOption("terms", estimated.length, estimated.length <= MOST_PARAMETERS, `at most ${MOST_PARAMETERS}`);
  const p = predictProba(model, X, { offsets });
  const names = estimated.slice(estimated.length - columns).map(({ name }) => name);
  const { terms = names.map((name, j) => ({ name, columns: [j] })) } = options;
  checkColumnGroups("terms", terms, columns);

  const leverage = new Array<number>(rows).fill(0);
  const gvif = withScratch(() => {
    const loaded = loadProblem(X, y, { weights, offsets, trials, intercept: estimated.length > columns });
    const problem = recode(loaded, NO_PENALTY);
    evaluatedAt(penalisedLoss(problem), parametersOf(problem, model));
    const hessian = factorHessian(lossHessian(problem), heldParameters(problem));
    const ofRows = leverages(problem, hessian);
    for (let i = 0; i < problem.design.rows; i++) leverage[problem.sourceRows?.[i] ?? i] += ofRows[i];
    const root = informationRoot(hessian, 1);
    const slopes = defineTerms(problem, names).slice(estimated.length - columns);
    const kept = slopes.filter((_, j) => estimated[estimated.length - columns + j].estimate !== null);
    const roots = kept.map((term) => root(contrastOf(problem, term).direction));
    return inflationFactors(
      roots,
      kept.map(({ column }) => column),
      terms,
    );
  });

  const isSampled = areSamplingWeights(options);
  const scale = weights && isSampled ? sum(Array.from(weights, Math.sign)) / sum(weights) : 1;
  const cases = p.map((_, row) => scale * (weights?.[row] ?? 1) * (trials?.[row] ?? 1));
  const shares = p.map((_, row) =>
    trials ? Number(y[row]) / trials[row] || 0 : Number(y[row] === model.classes[1]),
  );
  const bounded = p.map((value) => Math.min(Math.max(value, Number.EPSILON), 1 - Number.EPSILON));
  const pearsonResiduals = Array.from(
    bounded,
    (q, row) => (shares[row] - q) * Math.sqrt(cases[row] / (q * (1 - q))) + 0,
  );
  const part = (observed: number, expected: number) =>
    observed > 0 ? observed * Math.log(observed / expected) : 0;
  const devianceResiduals = Array.from(bounded, (q, row) => {
    const deviance = 2 * cases[row] * (part(shares[row], q) + part(1 - shares[row], 1 - q));
    return Math.sign(shares[row] - q) * Math.sqrt(Math.max(deviance, 0)) + 0;
  });
  const rank = Math.round(sum(leverage));
  const cooksDistance = leverage.map((h, row) =>
    h < 1 - 1e-9 ? ((pearsonResiduals[row] / (1 - h)) ** 2 * h) / rank : null,
  );
  const hosmerLemeshow = isSampled ? null : hosmerLemeshowTest(bounded, shares, cases);
  return { leverage, cooksDistance, pearsonResiduals, devianceResiduals, gvif, hosmerLemeshow };
}

/** det(C₁₁)·det((C⁻¹)₁₁), where C is the covariance of the slopes, and ₁₁ is a group's block. */
function inflationFactors(
  roots: Float64Array[],
  columns: (number | undefined)[],
  groups: readonly ColumnGroup[],
): Diagnostics["gvif"] {
  const size = roots.length;
  const covariance = pairProducts(roots);
  const factored = pairProducts(roots);
  const isSingular = factorCholesky(factored, size).includes(0);
  const inverse = zeros(size * size);
  for (let i = 0; i < size; i++)
    solveCholesky(factored, inverse.subarray(i * size, (i + 1) * size).fill(1, i, i + 1));
  return groups.map(({ name, columns: own }) => {
    const places = own.map((j) => columns.indexOf(j)).filter((place) => place >= 0);
    const df = places.length;
    const logDeterminant = (matrix: Float64Array) =>
      withScratch(() => {
        const block = zeros(df * df);
        block.set(places.flatMap((i) => places.map((j) => matrix[i * size + j])));
        factorCholesky(block, df);
        return 2 * sum(places.map((_, i) => Math.log(block[i * df + i])));
      });
    const gvif = Math.exp(logDeterminant(covariance) + logDeterminant(inverse));
    return { name, df, gvif: df > 0 && !isSingular && Number.isFinite(gvif) ? gvif : null };
  });
}

/** The groups end at the deciles of the cases' probabilities, by R's default rule for quantiles. */
function hosmerLemeshowTest(
  p: Float64Array,
  shares: Float64Array,
  cases: Float64Array,
): Diagnostics["hosmerLemeshow"] {
  const order = argsort(p);
  const total = sum(cases);
  const groups = Array.from({ length: RISK_GROUPS }, () => ({ size: 0, events: 0, expected: 0 }));
  // A value lies at or below decile g if the first case that has it is no further on than (total − 1)·g/10.
  for (let i = 0, before = 0, group = groups[0]; i < order.length; i++) {
    const row = order[i];
    if (i > 0 && p[row] > p[order[i - 1]])
      group =
        groups[
          Math.min(Math.max(Math.ceil((RISK_GROUPS * before) / (total - 1) - 1e-9), 1), RISK_GROUPS) - 1
        ];
    group.size += cases[row];
    group.events += cases[row] * shares[row];
    group.expected += cases[row] * p[row];
    before += cases[row];
  }
  const filled = groups.filter(({ size }) => size > 0);
  const statistic = sum(
    filled.map(({ size, events, expected }) => (events - expected) ** 2 / (expected * (1 - expected / size))),
  );
  const df = filled.length - 2;
  return df > 0 && Number.isFinite(statistic) ? { statistic, df, p: chiSquareP(statistic, df) } : null;
}
