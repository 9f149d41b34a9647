import { type Command, Option } from "commander";
import { DEFAULT_OUTPUTS, OUTPUT_KINDS } from "../../batch/results/result-layout.js";
import { FIND_CHOICES } from "../../segment/unsupervised/find-choices.js";
import { addBatchOptions, INPUTS_HELP } from "../batch-options.js";
import { addModelsOption } from "../weights.js";

export function defineSegment(program: Command): void {
  const find = new Option("--find <what>", "without a model, what to look for (default: warm)");
  const command = program
    .command("segment")
    .summary("find the region in every image, and measure it")
    .description(
      "Finds the region in every frame and measures its temperatures. With --model it finds what the model was " +
        "trained on; without, the pixels past a threshold, or else the warm subject. A bad file is listed, and the others finish.",
    )
    .argument("<input...>", INPUTS_HELP)
    .option("--model <file>", "made by `thermologit train`")
    .addOption(find.choices(FIND_CHOICES).conflicts("model"))
    .option("--corrections <dir>", "labels, whose painted pixels are laid over the predicted masks");
  addBatchOptions(addModelsOption(command), OUTPUT_KINDS, DEFAULT_OUTPUTS)
    .addHelpText(
      "after",
      `
Examples:
  thermologit segment study --model model.json --out results
  thermologit segment panels --above 60 --split --min-pixels 20 --out results
  thermologit segment flight.seq --find hotspots --split --out results
  thermologit segment "study/**/*.jpg" --model model.json --emissivity 0.98 --also xlsx --out results
  thermologit segment study --model model.json --only masks,table --shard 3/8 --out shards/3`,
    )
    .action(async (inputs, flags) =>
      (await import("../batch-run.js")).runCommand("segment", inputs, flags, DEFAULT_OUTPUTS),
    );
}
