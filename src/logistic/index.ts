export { InputError } from "../core/input-error.js";
export { limitThreads } from "../kernels/threads.js";
export {
  type Candidate,
  type CrossValidation,
  type CrossValidationOptions,
  crossValidate,
} from "./cross-validate.js";
export { type Fit, type FitOptions, fit } from "./fit.js";
export type { DenseMatrix, Matrix, SparseMatrix } from "./matrix.js";
export type { FitStatus, Label, Model } from "./model.js";
export { fitPath, type PathOptions, type PathStep } from "./path.js";
export { type PredictOptions, type ProbabilityOptions, predict, predictProba, softmax } from "./predict.js";
export { logLikelihood, logLoss } from "./textbook/loss.js";
export { sigmoid } from "./textbook/sigmoid.js";
