import type { Command } from "commander";

export function defineDemo(program: Command): void {
  program
    .command("demo")
    .summary("see it work on simulated thermal scenes")
    .description(
      "Simulates thermal scenes that no threshold can segment, trains on some of them, then segments and scores " +
        "the others. It needs no download, and leaves the scenes as files to try the other commands on.",
    )
    .option("--out <dir>", "where the scenes, the model and the results go", "thermologit-demo")
    .addHelpText("after", "\nExample:\n  thermologit demo --out demo")
    .action(async (flags) => (await import("./run.js")).demo(flags.out));
}
