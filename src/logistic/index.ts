export { InputError } from "../core/input-error.js";
export { limitThreads } from "../kernels/threads.js";
export { checkOption, checkOptionNames } from "./checks.js";
export { toColumns } from "./columns.js";
export {
  type Candidate,
  type CrossValidation,
  type CrossValidationOptions,
  crossValidate,
} from "./cross-validate.js";
export { type Fit, type FitOptions, fit } from "./fit.js";
export { chiSquareP, criticalZ, twoSidedP } from "./inference/distributions.js";
export { infer } from "./inference/infer.js";
export type { InferOptions } from "./inference/options.js";
export type {
  Inference,
  Interval,
  IntervalMethod,
  LikelihoodRatioTest,
  Note,
  NoteCode,
  Term,
} from "./inference/result.js";
export { bareEstimate } from "./inference/terms.js";
export { compareLabels, encodeLabels as encodeClasses } from "./labels.js";
export type { DenseMatrix, Matrix, SparseMatrix } from "./matrix.js";
export { type CalibrationBin, type CalibrationOptions, calibrationCurve } from "./metrics/calibration.js";
export {
  classificationMetrics,
  type Metrics,
  type MetricsOptions,
  probabilityColumns,
  type Scores,
} from "./metrics/classification.js";
export { type CurveOptions, type RocCurve, rocCurve } from "./metrics/ranking.js";
export type { FitStatus, Label, Model } from "./model.js";
export { checkLengths, checkTwoClasses, type Outcomes } from "./outcomes.js";
export { fitPath, type PathOptions, type PathStep } from "./path.js";
export { type PredictOptions, type ProbabilityOptions, predict, predictProba, softmax } from "./predict.js";
export { type GradientOptions, gradientAscent, gradientDescent } from "./textbook/gradient.js";
export { logLikelihood, logLoss } from "./textbook/loss.js";
export { type MaximizeOptions, type Maximum, maximize } from "./textbook/maximize.js";
export { sigmoid } from "./textbook/sigmoid.js";
export type { TextbookFit } from "./textbook/training-set.js";
