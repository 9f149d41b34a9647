import { describe, test } from "vitest";
import { hasWeights } from "../../src/batch/weights/index.js";

/** Declares tests of a real network. Without its weights they are skipped, but never in CI. */
export function describeNetwork(network, name, declare) {
  if (process.env.CI || hasWeights(network)) describe(name, declare);
  else test.skip(`${name}: needs the weights, which \`thermologit weights\` downloads`, () => {});
}
