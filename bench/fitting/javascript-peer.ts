import LogisticRegression from "ml-logistic-regression";
import { Matrix } from "ml-matrix";
import { fit, logLoss, predictProba } from "thermologit/logistic";
import { startTable } from "../harness.js";
import { medianMilliseconds } from "../timing.js";
import { independent } from "./problems.js";

/** npm's ml-logistic-regression and `fit`, both at their defaults, from arrays of arrays. */
export async function compareWithJavaScriptPeer(seed: number): Promise<void> {
  const { X, y } = independent({ rows: 1000, columns: 12, seed });
  const rows = Array.from(y, (_, i) => Array.from(X.data.subarray(i * X.columns, (i + 1) * X.columns)));
  const ours = await medianMilliseconds(() => fit(rows, y), 201);
  const peer = new LogisticRegression();
  const theirs = await medianMilliseconds(
    () => peer.train(new Matrix(rows), Matrix.columnVector(Array.from(y))),
    1,
  );
  // Its classifier k gives the probability of not being class k.
  const theirLoss = logLoss(y, peer.classifiers[0].testScores(new Matrix(rows)));
  const printRow = startTable("1,000 × 12", "ms", "Log-loss", "Ratio");
  printRow("thermologit", ours.toFixed(2), logLoss(y, predictProba(fit(rows, y), rows)).toFixed(6), "");
  printRow(
    "ml-logistic-regression",
    theirs.toFixed(0),
    theirLoss.toFixed(6),
    `${(theirs / ours).toFixed(0)}×`,
  );
}
