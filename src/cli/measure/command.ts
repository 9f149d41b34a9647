import type { Command } from "commander";
import { MEASURE_DEFAULTS, OUTPUT_KINDS } from "../../batch/results/result-layout.js";
import { addBatchOptions, INPUTS_HELP } from "../batch-options.js";

export function defineMeasure(program: Command): void {
  const command = program
    .command("measure")
    .summary("measure temperatures in regions of your own")
    .description(
      "Measures the temperatures in masks or regions that you drew, or past a threshold. Give one mask or file of " +
        "regions for all frames, or a folder with one for each image, named as the image is below its input folder. " +
        "Images without one are skipped and listed.",
    )
    .argument("<input...>", INPUTS_HELP)
    .option("--labels <path>", "a folder of PNG, TIFF or LabelMe masks, a COCO file, or one mask for all")
    .option("--instances", "the numbers in the masks are objects of one class")
    .hook("preAction", (measure) => {
      if (["labels", "rois", "above", "below"].every((name) => measure.getOptionValue(name) === undefined))
        measure.error("error: say what to measure, with --labels, --rois, --above or --below");
    });
  const kinds = OUTPUT_KINDS.filter((kind) => kind !== "probabilities");
  addBatchOptions(command, kinds, MEASURE_DEFAULTS)
    .addHelpText(
      "after",
      `
Examples:
  thermologit measure study --labels masks --out results
  thermologit measure cooling.seq --rois spots.json --also video --out results
  thermologit measure panels --rois boxes --reference ambient --metadata log.csv --out results
  thermologit measure study --labels masks --shave 2 --reference wall --class-emissivity skin=0.98 --out results`,
    )
    .action(async (inputs, flags) =>
      (await import("../batch-run.js")).runCommand("measure", inputs, flags, MEASURE_DEFAULTS),
    );
}
