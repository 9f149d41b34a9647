import type { Command } from "commander";
import { addFrameOptions } from "../frame-options.js";

export function defineScore(program: Command): void {
  const command = program
    .command("score")
    .summary("compare masks with labels")
    .description(
      "Compares masks with labels of the same names: IoU and Dice for each class, for each image and pooled. " +
        "Pooled scores sum the pixels of all images before dividing. Unlabelled pixels do not count. " +
        "Objects are matched at half overlap. With --images, it also gives the errors in temperature.",
    )
    .argument("<masks>", "a folder of masks, or of results from `segment`")
    .requiredOption("--labels <path>", "a folder of PNG, TIFF or LabelMe labels, or a COCO file")
    .option("--instances", "the numbers in the label masks are objects of one class")
    .option("--images <path>", "the images, to give bias and limits of agreement in degrees")
    .option("--json", "print the scores as JSON")
    .addHelpText("after", "\nExample:\n  thermologit score results/masks --labels test/labels")
    .action(async (masks, flags) => (await import("./run.js")).score(masks, flags));
  addFrameOptions(command);
}
