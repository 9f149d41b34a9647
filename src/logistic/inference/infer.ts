import { allocateArray, withScratch } from "../../kernels/memory.js";
import { passCost } from "../design/products.js";
import { describeFit } from "../fit.js";
import { hessianCost } from "../hessian.js";
import { encodeLabels } from "../labels.js";
import { loadProblem } from "../load-problem.js";
import { checkShape, type Matrix } from "../matrix.js";
import type { Label } from "../model.js";
import type { Problem } from "../problem.js";
import { evaluatedAt } from "../solver/minimize.js";
import { penalisedLoss, recode } from "../solver/objective.js";
import { solve } from "../solver/solve.js";
import { rowWeights } from "../weights.js";
import { firthOptimum, firthStatistic } from "./firth.js";
import { goodnessOfFit, likelihoodRatioTest } from "./goodness.js";
import * as notes from "./notes.js";
import { maximumLikelihood } from "./optimum.js";
import { checkFirthApplies, checkInferOptions, type InferOptions, MOST_PARAMETERS } from "./options.js";
import type { Inference, IntervalMethod, Note, Term } from "./result.js";
import { bareEstimate, contrastOf, measureTerm, modelEstimates, nameTerms } from "./terms.js";

/** Profiling is the default while it costs less than this: about half a second, in the unit of `passCost`. */
const PROFILE_BUDGET = 4e9;
const PASSES_A_PROFILE = 8;
/** Past this many observations, rounding hides the rise that a profile looks for, and Wald's interval is as good. */
const MOST_PROFILED_OBSERVATIONS = 1e10;

/** The loaded data, with the options' defaults filled in. */
interface Study<L extends Label> extends InferOptions {
  readonly problem: Problem<L>;
  readonly termNames: readonly string[];
  readonly level: number;
  readonly observations: number;
  /** Intercepts and slopes, for each class but the first. */
  readonly parameters: number;
  readonly isReweighted: boolean;
}

/**
 * Fits a logistic regression, and gives what R's `summary` and `confint` would: standard errors, tests and
 * intervals. With more than two classes, each term is a log-odds against the first class.
 */
export function infer<L extends Label>(X: Matrix, y: ArrayLike<L>, options: InferOptions = {}): Inference<L> {
  const { columns } = checkShape(X);
  checkInferOptions(options, columns);
  const { termNames = Array.from({ length: columns }, (_, j) => `x${j + 1}`), level = 0.95 } = options;
  return withScratch(() => {
    const problem = recode(loadProblem(X, y, options), { l1: options.l1 ?? 0, l2: options.l2 ?? 0 });
    const parameters = (problem.classes.length - 1) * problem.width;
    if (options.firth) checkFirthApplies(problem.classes.length, parameters);
    const study = { ...options, problem, termNames, level, parameters, ...countObservations(y, options) };
    return options.l1 || options.l2 || parameters > MOST_PARAMETERS
      ? estimatesOnly(study)
      : fullInference(study);
  });
}

function countObservations(y: ArrayLike<Label>, options: InferOptions) {
  if (!options.weights && !options.classWeights) return { observations: y.length, isReweighted: false };
  const weights = rowWeights(encodeLabels(y, allocateArray(Int32Array, y.length)), options).subarray(
    0,
    y.length,
  );
  return {
    observations: weights.reduce((sum, weight) => sum + weight),
    isReweighted: weights.some((weight, row) => weight !== (options.weights?.[row] ?? 1)),
  };
}

function estimatesOnly<L extends Label>(study: Study<L>): Inference<L> {
  const { problem, termNames, level, observations, parameters, l1 = 0, l2 = 0 } = study;
  const solution = solve(problem, { l1, l2 }, {});
  const model = describeFit(problem, solution);
  const isSeparated = model.status === "separated";
  const figures = modelEstimates(model).map((estimate) => bareEstimate(isSeparated ? null : estimate));
  const loss = evaluatedAt(penalisedLoss(problem), solution.theta).value;
  return {
    model,
    method: l1 || l2 ? "penalised" : "maximum-likelihood",
    terms: nameTerms(figures, termNames, model.classes),
    separated: [],
    redundant: [],
    notes: present(
      l1 || l2 ? notes.PENALISED : notes.tooManyParametersNote(parameters, MOST_PARAMETERS),
      isSeparated && notes.separatedNote([], false),
      model.status === "iteration-limit" && notes.UNSETTLED,
    ),
    level,
    intervalMethod: null,
    ...goodnessOfFit(problem, observations, loss),
    likelihoodRatio: null,
  };
}

function fullInference<L extends Label>(study: Study<L>): Inference<L> {
  const { termNames, level, observations, parameters, firth, isReweighted } = study;
  const { problem } = study;
  const isRedundant = Array.from(problem.design.factors, (factor) => factor === 0);
  const redundant = termNames.filter((_, j) => isRedundant[j]);
  const optimum = firth ? firthOptimum(problem, observations) : maximumLikelihood(problem);
  const isSettled =
    optimum.solution.status !== "iteration-limit" && optimum.hessian.undetermined.length === 0;
  const intervalMethod = isSettled && !isReweighted ? (study.intervals ?? affordableIntervals(study)) : null;

  const precision = { observations, level, intervalMethod };
  const figures = Array.from({ length: parameters }, (_, term) =>
    withScratch(() => measureTerm(optimum, contrastOf(problem, term), precision)),
  );
  const terms = nameTerms(figures, termNames, problem.classes);
  const separated = namesOf(
    terms,
    ({ estimate }, term) => estimate === null && !isRedundant[(term % problem.width) - 1],
  );
  const unprofiled = namesOf(
    terms,
    ({ waldInterval, interval }) => waldInterval !== null && interval === null,
  );
  const othersRemain = terms.some(({ estimate }) => estimate !== null);

  const intercepts = problem.classes.length - 1;
  const free = parameters - intercepts * redundant.length;
  const goodness = goodnessOfFit(problem, observations, optimum.loss, intervalMethod ? free : undefined);
  const fall = firth ? firthStatistic(optimum, observations) : goodness.nullDeviance - goodness.deviance;
  return {
    model: describeFit(problem, optimum.solution),
    method: firth ? "firth" : "maximum-likelihood",
    terms,
    separated,
    redundant,
    notes: present(
      separated.length > 0 && notes.separatedNote(separated, othersRemain),
      redundant.length > 0 && notes.redundantNote(redundant),
      unprofiled.length > 0 && notes.noProfileNote(unprofiled),
      !isSettled && notes.UNSETTLED,
      isReweighted && notes.CLASS_WEIGHTS,
      intervalMethod === "wald" && !study.intervals && othersRemain && notes.WALD_INTERVALS,
    ),
    level,
    intervalMethod,
    ...goodness,
    likelihoodRatio: intervalMethod && likelihoodRatioTest(fall, free - intercepts),
  };
}

function affordableIntervals({ problem, parameters, observations, firth }: Study<Label>): IntervalMethod {
  const pass = passCost(problem.design, problem.outputs);
  const evaluation = pass + (firth ? parameters * pass + hessianCost(problem) : 0);
  const isAffordable = PASSES_A_PROFILE * parameters * evaluation <= PROFILE_BUDGET;
  return isAffordable && observations <= MOST_PROFILED_OBSERVATIONS ? "profile" : "wald";
}

function namesOf(terms: Term[], isChosen: (term: Term, index: number) => boolean): string[] {
  return [...new Set(terms.filter(isChosen).map(({ name }) => name))];
}

function present(...candidates: (Note | false)[]): Note[] {
  return candidates.filter((note) => note !== false);
}
