export { InputError } from "../core/input-error.js";
export { limitThreads } from "../kernels/threads.js";
export { checkLengths, checkOption, checkOptionNames, checkTwoClasses, type Outcomes } from "./checks.js";
export {
  type Candidate,
  type CrossValidation,
  type CrossValidationOptions,
  crossValidate,
} from "./cross-validate.js";
export { toColumns } from "./design/copies.js";
export { withMatrix } from "./design/load.js";
export { type Fit, type FitOptions, fit } from "./fit.js";
export { assignFolds, type FoldOptions } from "./folds.js";
export { type DiagnosticOptions, type Diagnostics, diagnostics } from "./inference/diagnostics.js";
export { infer } from "./inference/infer.js";
export {
  type ColumnValues,
  type Effect,
  type MarginalEffect,
  marginalEffects,
} from "./inference/marginal-effects.js";
export type { ColumnGroup, InferOptions } from "./inference/options.js";
export { doseAt, type PredictionIntervals, predictIntervals } from "./inference/prediction-intervals.js";
export type { UncertainModel } from "./inference/predictors.js";
export type {
  ChiSquareTest,
  Inference,
  Interval,
  IntervalMethod,
  LikelihoodRatioTest,
  Note,
  NoteCode,
  Term,
  TermTest,
} from "./inference/result.js";
export { bareEstimate } from "./inference/terms.js";
export { compareLabels, encodeLabels as encodeClasses } from "./labels.js";
export { type ExpandedTrials, expandTrials, type TrialOptions } from "./likelihoods/binomial.js";
export type { DenseMatrix, Matrix, SparseMatrix } from "./matrix.js";
export {
  classificationMetrics,
  type Metrics,
  type MetricsOptions,
  probabilityColumns,
  type Scores,
} from "./metrics/classification.js";
export {
  type CalibrationBin,
  type CalibrationOptions,
  type CurveOptions,
  calibrationCurve,
  type PrecisionRecallCurve,
  precisionRecallCurve,
  type RocCurve,
  type RocOptions,
  rocCurve,
} from "./metrics/curves.js";
export type { FitStatus, Label, Model } from "./model.js";
export { fitPath, type PathOptions, type PathStep } from "./path.js";
export { type PredictOptions, type ProbabilityOptions, predict, predictProba, softmax } from "./predict.js";
export { type GradientOptions, gradientAscent, gradientDescent } from "./textbook/gradient.js";
export { logLikelihood, logLoss } from "./textbook/loss.js";
export { type MaximizeOptions, type Maximum, maximize } from "./textbook/maximize.js";
export { sigmoid } from "./textbook/sigmoid.js";
export type { TextbookFit } from "./textbook/training-set.js";
export { areSamplingWeights, type WeightKind } from "./weights.js";
