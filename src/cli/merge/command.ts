import type { Command } from "commander";

export function defineMerge(program: Command): void {
  program
    .command("merge")
    .summary("join the shards of a run")
    .description(
      "Joins the folders that `segment` or `measure` wrote with --shard into the results of a single run. " +
        "It refuses shards that are missing, repeated, unfinished or made with other settings.",
    )
    .argument("<dir...>", "the folder of each shard")
    .requiredOption("--out <dir>", "where the joined results go")
    .addHelpText("after", "\nExample:\n  thermologit merge shards/1 shards/2 shards/3 --out results")
    .action(async (shards, flags) => (await import("./run.js")).merge(shards, flags.out));
}
