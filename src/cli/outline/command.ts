import type { Command } from "commander";
import { addFrameOptions, type FrameFlags } from "../frame-options.js";
import { addModelsOption } from "../weights.js";

export interface OutlineFlags extends FrameFlags {
  readonly prompts: string;
  readonly out: string;
  readonly instances?: boolean;
  readonly models?: string;
}

const EXAMPLE = `
A rectangle or a point marks an object, and its label names the class. Shapes with one group_id are one
object, and points labelled "background" lie outside it. Whatever is not marked becomes background.

Example:
  thermologit outline photos --prompts boxes --out labels
  thermologit train photos --labels labels --out model.json`;

export function defineOutline(program: Command): void {
  const command = program
    .command("outline")
    .summary("turn boxes and clicks into labels")
    .description(
      "Finds the outline of the object in each box or under each point with SAM 2.1, and writes DIR/NAME.png " +
        "and DIR/classes.txt for `train` and `measure`.",
    )
    .argument("<input...>", "files, folders or patterns")
    .requiredOption("--prompts <path>", "a folder of LabelMe files, or a COCO file")
    .requiredOption("--out <dir>", "the folder to write labels to")
    .option("--instances", "number the objects of one class, for `train --instances`")
    .addHelpText("after", EXAMPLE)
    .action(async (inputs: string[], flags: OutlineFlags) =>
      (await import("./run.js")).outline(inputs, flags),
    );
  addFrameOptions(addModelsOption(command));
}
