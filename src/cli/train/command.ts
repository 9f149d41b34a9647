import { type Command, Option } from "commander";
import { INPUTS_HELP } from "../batch-options.js";
import { addFrameOptions } from "../frame-options.js";
import { integerOption } from "../option-parsers.js";
import { addModelsOption } from "../weights.js";

export function defineTrain(program: Command): void {
  const command = program
    .command("train")
    .summary("learn a region from labelled images")
    .description(
      "Learns a region from the images that have labels, and says what IoU to expect on others. Labels are PNGs " +
        "on the thermal grid (full masks, or strokes on a transparent ground), LabelMe files or a COCO file. " +
        "They are named as the image is below its input folder; a video's frame is STEM/000123.png. " +
        "A sample of the other images is learned from too.",
    )
    .argument("<input...>", INPUTS_HELP)
    .requiredOption("--labels <path>", "the folder of labels, in which classes.txt names the classes")
    .requiredOption("--out <model>", "the model file to write, such as model.json")
    .option("--quick", "seconds instead of minutes, and less accurate")
    .option(
      "--instances",
      "the numbers in a label PNG are objects of one class; learn to part those that touch",
    )
    .addOption(
      new Option(
        "--backbone <use>",
        "the pretrained network: kept in the model where it helps (auto), used in training only (teacher), or never loaded (none)",
      )
        .choices(["auto", "teacher", "none"])
        .default("auto"),
    )
    .option(
      "--seed <n>",
      "of the random choices; the same seed gives the same model",
      integerOption({ min: 0 }),
    );
  addFrameOptions(addModelsOption(command))
    .addHelpText(
      "after",
      `
Examples:
  thermologit train study --labels study/labels --out model.json
  thermologit train "day1/*.jpg" --labels coco.json --quick --out model.json
  thermologit train flight --labels flight/objects --instances --out model.json`,
    )
    .action(async (inputs, flags) => (await import("./run.js")).train(inputs, flags));
}
