import type { Command } from "commander";

export function defineScore(program: Command): void {
  program
    .command("score")
    .summary("compare masks with labels")
    .description(
      "Compares masks with labels of the same names: IoU and Dice for each class, for each image and pooled. " +
        "Pooled scores sum the pixels of all images before dividing. Unlabelled pixels do not count.",
    )
    .argument("<masks>", "a folder of masks, or of results from `segment`")
    .requiredOption("--labels <path>", "a folder of PNG or LabelMe labels, or a COCO file")
    .option("--json", "print the scores as JSON")
    .addHelpText("after", "\nExample:\n  thermologit score results/masks --labels test/labels")
    .action(async (masks, flags) => (await import("./run.js")).score(masks, flags));
}
