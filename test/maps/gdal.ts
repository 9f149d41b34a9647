import { execFileSync, spawnSync } from "node:child_process";
import { describe, test } from "vitest";

/** Runs one of GDAL's programs, and gives what it prints. */
export function gdal(program, words, options = {}) {
  return execFileSync(program, words, { encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe", ...options });
}

/** Declares tests that check against GDAL's programs. Without those they are skipped, but never in CI. */
export function describeWithGdal(name, declare) {
  if (process.env.CI || !spawnSync("gdalinfo", ["--version"]).error) describe(name, declare);
  else test.skip(`${name}: needs GDAL's programs on PATH`, () => {});
}
