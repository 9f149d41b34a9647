import { Argument, type Command } from "commander";
import { type NetworkName, WEIGHTS } from "../pretrained/weights.js";
import { printable } from "./terminal.js";
import { addModelsOption, ensureWeights } from "./weights.js";

const NAMES = Object.keys(WEIGHTS) as NetworkName[];

export function defineWeights(program: Command): void {
  const command = program
    .command("weights")
    .summary("download the pretrained networks ahead of use")
    .description(
      "Downloads the weights of DINOv2-small (backbone) and SAM 2.1 tiny (outliner) unless they are there, and " +
        "prints their paths. Other commands do so when they need them: this is for a machine that will be offline.",
    )
    .addArgument(new Argument("[network...]", "which to fetch (default: both)").choices(NAMES))
    .addHelpText("after", "\nExample:\n  thermologit weights --models /shared/weights")
    .action(async (names: NetworkName[], { models }: { models?: string }) => {
      for (const name of names.length > 0 ? names : NAMES)
        console.log(printable(await ensureWeights(name, models)));
    });
  addModelsOption(command);
}
