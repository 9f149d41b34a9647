export { addMatrixBlock, factorCholesky, substituteBackwards, substituteForwards } from "./cholesky";
export { curvatureWeights, markUncertainRows, sampleWeights } from "./curvature";
export { gatherRows, greatestIndex } from "./design";
export { gramOfRows, unpackGram } from "./gram";
export { classProbabilities, lossAndGradient } from "./loss";
export { addColumnMoments, squaredRowNorms } from "./moments";
export { addTransposedProduct, linearScores } from "./products";
export { addClassTotals, drawRows } from "./rows";
export {
  combineVectors,
  divideVector,
  dotVectors,
  fillVector,
  greatestEntry,
  leastPositiveEntry,
} from "./vectors";
