import { type Command, Option } from "commander";

const JOBS = ["vehicles", "inspection", "animal-study", "video", "threshold", "crop-plots"];

export function defineDemo(program: Command): void {
  program
    .command("demo")
    .summary("see it work on simulated thermal scenes")
    .description(
      "Simulates thermal scenes that no threshold can segment, trains on some of them, then segments and scores " +
        "the others. It needs no download, and leaves the scenes as files to try the other commands on.",
    )
    .option("--out <dir>", "where the scenes, the model and the results go", "thermologit-demo")
    .addOption(
      new Option("--job <name>", "only write simulated files to try one of the docs' jobs on").choices(JOBS),
    )
    .addHelpText(
      "after",
      "\nExamples:\n  thermologit demo --out demo\n  thermologit demo --job inspection --out site",
    )
    .action(async ({ job, out }) => {
      const { demo, writeSample } = await import("./run.js");
      await (job ? writeSample(job, out) : demo(out));
    });
}
