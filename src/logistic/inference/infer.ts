import { withScratch } from "../../kernels/memory.js";
import { toCoefficients } from "../design/parameters.js";
import { passCost } from "../design/products.js";
import { describeFit } from "../fit.js";
import { hessianCost } from "../hessian.js";
import { loadProblem } from "../load-problem.js";
import { checkShape, type Matrix } from "../matrix.js";
import type { Label } from "../model.js";
import type { Problem } from "../problem.js";
import { evaluatedAt } from "../solver/minimize.js";
import { penalisedLoss, recode } from "../solver/objective.js";
import { solve } from "../solver/solve.js";
import { dot } from "../vectors.js";
import { areSamplingWeights } from "../weights.js";
import {
  type CovarianceRoot,
  informationRoot,
  pairProducts,
  sandwichRoot,
  waldStatistic,
} from "./covariance.js";
import { firthOptimum, firthStatistic } from "./firth.js";
import {
  chiSquareTest,
  countParameters,
  fitWithout,
  goodnessOfFit,
  type InferenceInput,
} from "./goodness.js";
import { isChangedBy, maximumLikelihood, type Optimum, separatingColumns } from "./maximum-likelihood.js";
import * as notes from "./notes.js";
import { checkInferOptions, checkOptionsSuit, type InferOptions, MOST_PARAMETERS } from "./options.js";
import { profileInterval } from "./profile.js";
import type { Inference, IntervalMethod, Note, TermTest } from "./result.js";
import {
  bareEstimate,
  contrastOf,
  defineTerms,
  measuredEstimate,
  type TermDefinition,
  withName,
} from "./terms.js";

/** Profiling is the default while it costs less than this: about half a second, in the unit of `passCost`. */
const PROFILE_BUDGET = 4e9;
const PASSES_A_PROFILE = 8;
/** Past this many cases, rounding hides the rise that a profile looks for, and Wald's interval is as good. */
const MOST_PROFILED_CASES = 1e10;

/** A term at the optimum. Its estimate and its row of the covariance's root are both in units of `scale`. */
interface Estimate<L extends Label = Label> extends TermDefinition<L> {
  readonly direction: Float64Array;
  readonly scale: number;
  readonly state: "finite" | "redundant" | "separated";
  readonly value: number;
  readonly root: Float64Array;
}

/**
 * Fits a logistic regression, and gives what R's `summary` and `confint` would: standard errors, tests and
 * intervals. With more than two classes, each term is a log-odds against the first class.
 */
export function infer<L extends Label>(X: Matrix, y: ArrayLike<L>, options: InferOptions = {}): Inference<L> {
  const { rows, columns } = checkShape(X);
  checkInferOptions(options, rows, columns);
  const {
    termNames = Array.from({ length: columns }, (_, j) => `x${j + 1}`),
    level = 0.95,
    l1 = 0,
    l2 = 0,
  } = options;
  return withScratch(() => {
    const loaded = loadProblem(X, y, options);
    const input = { ...options, X, y, termNames, level, loaded, ...countCases(loaded, rows, options) };
    const terms = defineTerms(loaded, termNames);
    checkOptionsSuit(loaded, terms.length, options);
    const problem = recode(loaded, { l1, l2 });
    return l1 || l2 || terms.length > MOST_PARAMETERS
      ? estimatesOnly(input, problem, terms)
      : fullInference(input, problem, terms);
  });
}

function countCases({ totalWeight, isReweighted }: Problem, rows: number, options: InferOptions) {
  const { weights, trials } = options;
  const isSampled = areSamplingWeights(options);
  let present = weights || trials ? 0 : rows;
  let total = present;
  for (let row = 0; (weights || trials) && row < rows; row++) {
    const weight = trials?.[row] === 0 ? 0 : (weights?.[row] ?? 1);
    present += Math.sign(weight);
    total += weight;
  }
  if (isSampled) return { isSampled, observations: present, cases: (totalWeight * present) / total };
  return { isSampled, observations: isReweighted && !trials ? totalWeight : total, cases: totalWeight };
}

function estimatesOnly<L extends Label>(
  input: InferenceInput<L>,
  problem: Problem<L>,
  terms: TermDefinition<L>[],
): Inference<L> {
  const { level, l1 = 0, l2 = 0 } = input;
  const solution = solve(problem, { l1, l2 });
  const model = describeFit(problem, solution);
  const isSeparated = model.status === "separated";
  const coefficients = toCoefficients(problem.design, solution.theta);
  const estimateOf = ({ parts }: TermDefinition) =>
    parts.reduce((sum, [at, sign]) => sum + sign * coefficients[at], 0);
  return {
    model,
    likelihood: likelihoodName(problem),
    method: l1 || l2 ? "penalised" : "maximum-likelihood",
    terms: terms.map((term) => withName(term, bareEstimate(isSeparated ? null : estimateOf(term)))),
    separated: [],
    separating: [],
    redundant: [],
    notes: present(
      l1 || l2 ? notes.PENALISED : notes.tooManyParametersNote(terms.length, MOST_PARAMETERS),
      isSeparated && notes.separatedNote([], [], false),
      model.status === "iteration-limit" && notes.UNSETTLED,
    ),
    level,
    intervalMethod: null,
    errors: null,
    covariance: null,
    covarianceRoot: null,
    ...goodnessOfFit(input, model, evaluatedAt(penalisedLoss(problem), solution.theta).value),
    likelihoodRatio: null,
    ...(input.termTests && { termTests: [] }),
  };
}

function fullInference<L extends Label>(
  input: InferenceInput<L>,
  problem: Problem<L>,
  definitions: TermDefinition<L>[],
): Inference<L> {
  const { level, cases, firth, clusters, isSampled } = input;
  const optimum = firth ? firthOptimum(problem, cases) : maximumLikelihood(problem);
  const model = describeFit(problem, optimum.solution);
  const isSettled = model.status !== "iteration-limit" && optimum.hessian.undetermined.length === 0;
  const hasErrors = isSettled && !problem.isReweighted;
  const isRobust = Boolean(input.robust || clusters || isSampled);
  const sandwich = hasErrors && isRobust ? sandwichRoot(optimum, input, isSampled) : undefined;
  const estimates = definitions.map((term) =>
    estimateTerm(optimum, term, sandwich?.root ?? informationRoot(optimum.hessian, cases)),
  );

  // A profile rests on the likelihood, which robust errors do not trust. Matched sets have no limit to profile.
  const canProfile = !isRobust && (problem.likelihood.hasIndependentRows || optimum.flat.length === 0);
  const method = canProfile ? (input.intervals ?? affordableIntervals(input, definitions.length)) : "wald";
  const terms = estimates.map((term) => {
    const { state, scale, value, root, direction } = term;
    if (state !== "finite" || !hasErrors)
      return withName(term, bareEstimate(state === "finite" ? scale * value : null));
    const profile =
      method === "profile" ? (z: number) => profileInterval(optimum, cases, direction, z) : undefined;
    return withName(
      term,
      measuredEstimate(scale * value, scale * Math.sqrt(dot(root, root)), level, profile),
    );
  });

  const redundant = namesOf(estimates.filter(({ state }) => state === "redundant"));
  const othersRemain = estimates.some(({ state }) => state === "finite");
  const infinite = estimates.filter(({ state }) => state === "separated");
  const separating =
    infinite.length > 0
      ? separatingColumns(input, [...new Set(infinite.flatMap(({ column }) => column ?? []))])
      : [];
  // When one column leaves no row uncertain, the other slopes are merely undetermined, and naming them would hide it.
  const isDecisive = separating.length > 0 && !othersRemain && problem.outputs === 1;
  const separated = namesOf(
    infinite.filter(({ name, column }) => !isDecisive || column === undefined || separating.includes(name)),
  );
  const unprofiled = namesOf(terms.filter(({ waldInterval, interval }) => waldInterval && !interval));

  const goodness = goodnessOfFit(
    input,
    model,
    optimum.loss,
    hasErrors && !isSampled ? countParameters(problem) : undefined,
  );
  const slopes = estimates.filter(({ column, state }) => column !== undefined && state !== "redundant");
  const fall = () => (firth ? firthStatistic(optimum, cases) : goodness.nullDeviance - goodness.deviance);
  return {
    model,
    likelihood: likelihoodName(problem),
    method: firth ? "firth" : "maximum-likelihood",
    terms,
    separated,
    separating,
    redundant,
    notes: present(
      separated.length > 0 && notes.separatedNote(separated, separating, othersRemain),
      redundant.length > 0 && notes.redundantNote(redundant, problem.likelihood.name === "conditional"),
      unprofiled.length > 0 && notes.noProfileNote(unprofiled),
      !isSettled && notes.UNSETTLED,
      problem.isReweighted && notes.CLASS_WEIGHTS,
      hasErrors && isSampled && notes.SAMPLING_WEIGHTS,
      clusters && sandwich && notes.fewClustersNote(sandwich.units),
      hasErrors &&
        canProfile &&
        method === "wald" &&
        !input.intervals &&
        othersRemain &&
        notes.WALD_INTERVALS,
    ),
    level,
    intervalMethod: hasErrors ? method : null,
    errors: hasErrors ? (clusters ? "clustered" : isRobust ? "robust" : "model") : null,
    ...(clusters && sandwich && { clusters: sandwich.units }),
    ...(hasErrors ? covarianceOf(estimates, optimum.held) : { covariance: null, covarianceRoot: null }),
    ...goodness,
    likelihoodRatio: hasErrors && !isRobust ? chiSquareTest(fall(), slopes.length) : null,
    ...(sandwich && { wald: waldTest(slopes) }),
    ...(input.termTests && {
      termTests: hasErrors ? testTerms(input, optimum, slopes, isRobust || Boolean(firth)) : [],
    }),
  };
}

function estimateTerm<L extends Label>(
  optimum: Optimum,
  term: TermDefinition<L>,
  root: CovarianceRoot,
): Estimate<L> {
  const { direction, scale } = contrastOf(optimum.problem, term);
  const state = scale === 0 ? "redundant" : isChangedBy(optimum.flat, direction) ? "separated" : "finite";
  return {
    ...term,
    direction,
    scale,
    state,
    value: dot(direction, optimum.point.position),
    root: root(direction),
  };
}

function affordableIntervals({ loaded, cases, firth }: InferenceInput, parameters: number): IntervalMethod {
  // Matched sets are summed without the kernels.
  const pass = passCost(loaded.design, loaded.outputs) * (loaded.likelihood.hasIndependentRows ? 1 : 10);
  const evaluation = pass + (firth ? parameters * pass + hessianCost(loaded) : 0);
  const isAffordable = PASSES_A_PROFILE * parameters * evaluation <= PROFILE_BUDGET;
  return isAffordable && cases <= MOST_PROFILED_CASES ? "profile" : "wald";
}

function covarianceOf(
  estimates: Estimate[],
  held: readonly boolean[],
): Pick<Inference, "covariance" | "covarianceRoot"> {
  const products = pairProducts(estimates.map(({ root }) => root));
  const covariance = estimates.map((a, i) =>
    estimates.map((b, j) => {
      const value = a.scale * products[i * estimates.length + j] * b.scale + 0;
      return a.state === "finite" && b.state === "finite" && Number.isFinite(value) ? value : null;
    }),
  );
  if (estimates.some(({ state }) => state === "separated")) return { covariance, covarianceRoot: null };
  const used = [...held.keys()].filter((k) => estimates.some(({ root }) => root[k] !== 0));
  return {
    covariance,
    covarianceRoot: estimates.map(({ root, scale }) => used.map((k) => scale * root[k] + 0)),
  };
}

function waldTest(estimates: readonly Estimate[]) {
  if (estimates.some(({ state }) => state === "separated")) return null;
  return chiSquareTest(
    waldStatistic(
      estimates.map(({ value }) => value),
      estimates.map(({ root }) => root),
    ),
    estimates.length,
  );
}

/** Each group against the model without it: by refitting, or by Wald's test where the likelihood is not to be used. */
function testTerms(
  input: InferenceInput,
  optimum: Optimum,
  slopes: readonly Estimate[],
  byWald: boolean,
): TermTest[] {
  const { loaded, cases, termTests = [] } = input;
  return termTests.map(({ name, columns }) => {
    const own = slopes.filter(({ column }) => columns.includes(column ?? -1));
    const nested = byWald ? undefined : fitWithout(loaded, columns);
    const df = nested ? countParameters(optimum.problem) - nested.parameters : own.length;
    const result = nested
      ? chiSquareTest(nested.isSettled ? 2 * cases * (nested.loss - optimum.loss) : null, df)
      : waldTest(own);
    return {
      name,
      df,
      statistic: result?.statistic ?? null,
      p: result?.p ?? null,
      test: byWald ? "wald" : "likelihood-ratio",
    };
  });
}

function likelihoodName({ likelihood, outputs }: Problem): Inference["likelihood"] {
  return likelihood.name !== "categorical" ? likelihood.name : outputs > 1 ? "multinomial" : "binary";
}

function namesOf(terms: readonly { name: string }[]): string[] {
  return [...new Set(terms.map(({ name }) => name))];
}

function present(...candidates: (Note | false | undefined)[]): Note[] {
  return candidates.filter((note): note is Note => Boolean(note));
}
