import { join } from "node:path";
import { describe, test } from "vitest";

const folder = process.env.THERMOLOGIT_DATA;

export const dataPath = (...parts) => join(folder, ...parts);

/** Declares tests that read the public data sets, or one skipped test that says how to run them. */
export function describeRealData(name, declare) {
  if (folder) describe(name, declare);
  else test.skip(`${name}: needs THERMOLOGIT_DATA, the folder of real data`, () => {});
}
