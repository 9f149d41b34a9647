import type { Command } from "commander";
import { MEASURE_DEFAULTS, OUTPUT_KINDS } from "../../batch/results/result-layout.js";
import { addBatchOptions, INPUTS_HELP } from "../batch-options.js";

export function defineMeasure(program: Command): void {
  const command = program
    .command("measure")
    .summary("measure temperatures in masks of your own")
    .description(
      "Measures the temperatures in masks that you drew: one for each image, named as the image is below its " +
        "input folder, or one for a whole series. Images without a mask are skipped and listed.",
    )
    .argument("<input...>", INPUTS_HELP)
    .requiredOption("--labels <path>", "a folder of PNG or LabelMe masks, a COCO file, or one mask for all");
  const kinds = OUTPUT_KINDS.filter((kind) => kind !== "probabilities");
  addBatchOptions(command, kinds, MEASURE_DEFAULTS)
    .addHelpText(
      "after",
      `
Examples:
  thermologit measure study --labels masks --out results
  thermologit measure cooling.seq --labels spots.png --split --out results
  thermologit measure study --labels masks --shave 2 --reference wall --class-emissivity skin=0.98 --out results`,
    )
    .action(async (inputs, flags) =>
      (await import("../batch-run.js")).runCommand("measure", inputs, flags, MEASURE_DEFAULTS),
    );
}
