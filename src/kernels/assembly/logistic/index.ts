export { addMatrixBlock, factorCholesky, substituteCholesky } from "./cholesky";
export { curvatureWeights, markWeightsAbove, sampleWeights } from "./curvature";
export { greatestIndex } from "./design";
export { gramOfRows, unpackGram } from "./gram";
export { classProbabilities, lossAndGradient } from "./loss";
export { addColumnMoments, squaredRowNorms } from "./moments";
export { linearScores } from "./products";
export { combineVectors, dotVectors } from "./vectors";
