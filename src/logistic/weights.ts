import { kernels } from "../kernels/instance.js";
import { checkChoice, checkNonNegative, checkOption } from "./checks.js";
import type { Label } from "./model.js";
import { rowArray, zeros } from "./vectors.js";

export interface WeightOptions {
  /** How many times each row counts. Only their ratios matter. Default: 1 each. */
  readonly weights?: ArrayLike<number>;
  /** A factor on the weight of each class's rows, by label; `"balanced"` gives all classes equal total weight. */
  readonly classWeights?: "balanced" | Readonly<Record<string, number>>;
}

/** Whether a weight counts identical cases, or says how many of a population one sampled case stands for. */
export type WeightKind = "counts" | "sampling";

/** By default, weights are counts if all of them are whole. */
export function areSamplingWeights(options: WeightOptions & { weightKind?: WeightKind }): boolean {
  const { weights, weightKind } = options;
  checkChoice("weightKind", weightKind, ["counts", "sampling"]);
  if (!weights) return false;
  return weightKind ? weightKind === "sampling" : !Array.prototype.every.call(weights, Number.isInteger);
}

export interface EncodedLabels<L extends Label = Label> {
  readonly classes: L[];
  /** In the kernels' memory. */
  readonly codes: Int32Array;
}

/** Each row's weight times its class's. Balancing keeps the total weight. */
export function rowWeights(
  { classes, codes }: EncodedLabels,
  { weights, classWeights }: WeightOptions,
): { weights: Float64Array; isReweighted: boolean } {
  const result = rowArray(codes.length);
  if (weights) result.set(weights);
  else kernels().fillVector(result.byteOffset, 1, codes.length);
  if (classWeights === undefined) return { weights: result, isReweighted: false };
  const factors =
    classWeights === "balanced"
      ? balancingFactors(classTotals(codes, classes.length, result))
      : namedFactors(classes, classWeights);
  for (let row = 0; row < codes.length; row++) result[row] *= factors[codes[row]];
  return { weights: result, isReweighted: factors.some((factor) => factor !== 1) };
}

export function classTotals(codes: Int32Array, classes: number, weights: Float64Array): Float64Array {
  const totals = zeros(classes);
  kernels().addClassTotals(codes.byteOffset, weights.byteOffset, codes.length, totals.byteOffset);
  return totals;
}

function balancingFactors(totals: Float64Array): number[] {
  const present = totals.filter((total) => total > 0);
  const mean = present.reduce((sum, total) => sum + total, 0) / present.length;
  return Array.from(totals, (total) => (total > 0 ? mean / total : 0));
}

function namedFactors(classes: readonly Label[], classWeights: Readonly<Record<string, number>>): number[] {
  const names = classes.map(String);
  const isRecord = Object.prototype.toString.call(classWeights) === "[object Object]";
  const isValid = isRecord && Object.keys(classWeights).every((name) => names.includes(name));
  checkOption(
    "classWeights",
    classWeights,
    isValid,
    `"balanced", or an object whose keys are classes (${names.join(", ")})`,
  );
  const factors = names.map((name) => (Object.hasOwn(classWeights, name) ? classWeights[name] : 1));
  for (const factor of factors) checkNonNegative({ classWeights: factor });
  return factors;
}

/**
 * Equal weights for the rows that have any, with a sum of 1. Columns are standardised and recoded by these, since
 * what only light rows tell apart is no less a part of the model.
 */
export function evenWeights(weights: Float64Array): Float64Array {
  const { leastPositiveEntry, greatestEntry } = kernels();
  const { byteOffset, length } = weights;
  if (leastPositiveEntry(byteOffset, length) === greatestEntry(byteOffset, length)) return weights;
  const even = rowArray(length);
  let count = 0;
  for (let row = 0; row < length; row++) count += even[row] = Math.sign(weights[row]);
  kernels().divideVector(even.byteOffset, count, length);
  return even;
}
