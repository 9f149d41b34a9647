import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const COMMAND = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Runs the built command, as a user would. */
export function thermologit(words, options = {}) {
  return spawnSync(process.execPath, [COMMAND, ...words], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    ...options,
  });
}

/** An empty folder that lasts until the current test ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "thermologit-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
