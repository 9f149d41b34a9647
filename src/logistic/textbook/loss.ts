import { checkOutcomes, checkProbabilities, type Outcomes } from "../checks.js";

/** Keeps a certain but wrong prediction from costing infinity. */
const CLIP = 1e-12;

/** log P(what happened), given the probability that it had, clipped to [1e-12, 1 − 1e-12]. */
export function clippedLog(probability: number): number {
  return Math.log(Math.min(Math.max(probability, CLIP), 1 - CLIP));
}

/** The Bernoulli log-likelihood of outcomes y under probabilities p:  Σ y·log p + (1 − y)·log(1 − p). */
export function logLikelihood(y: Outcomes, p: ArrayLike<number>): number {
  checkOutcomes(y, p.length);
  checkProbabilities(p);
  let sum = 0;
  for (let i = 0; i < y.length; i++) sum += clippedLog(y[i] ? p[i] : 1 - p[i]);
  return sum;
}

/** The mean log-loss, or cross-entropy: −logLikelihood / m, for m outcomes. */
export function logLoss(y: Outcomes, p: ArrayLike<number>): number {
  return -logLikelihood(y, p) / y.length;
}
