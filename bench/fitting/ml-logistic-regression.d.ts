declare module "ml-logistic-regression" {
  import type { Matrix } from "ml-matrix";

  export default class LogisticRegression {
    classifiers: { testScores(X: Matrix): number[] }[];
    train(X: Matrix, y: Matrix): void;
  }
}
