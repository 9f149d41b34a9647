import { existsSync } from "node:fs";
import { globSync } from "tinyglobby";
import { mergeShards } from "../../batch/results/merge-shards.js";
import { printRunSummary } from "../batch-summary.js";
import { startProgress } from "../progress.js";
import { inFlags } from "../terminal.js";

export async function merge(shards: string[], out: string): Promise<void> {
  const progress = startProgress("Merging");
  const summary = await mergeShards(shards.flatMap(expand), {
    out,
    reword: inFlags,
    onProgress: progress.update,
  }).finally(progress.stop);
  printRunSummary(out, summary);
}

/** Windows's shells leave patterns to the program. */
function expand(pattern: string): string[] {
  const folders = existsSync(pattern)
    ? []
    : globSync(pattern.replaceAll("\\", "/"), { onlyDirectories: true, expandDirectories: false });
  return folders.length > 0 ? folders : [pattern];
}
