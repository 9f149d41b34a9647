import { type Command, Option } from "commander";
import { addFrameOptions, type FrameFlags } from "../frame-options.js";
import { integerOption } from "../option-parsers.js";
import { addModelsOption } from "../weights.js";

export interface StudioFlags extends FrameFlags {
  readonly port?: number;
  readonly open: boolean;
  readonly models?: string;
  readonly backbone: "auto" | "teacher" | "none";
}

const DETAILS = `
Strokes are saved as you paint, in DIR/labels, where \`thermologit train\` can read them.
Results go to DIR/thermologit-results. The images are never written to.

Examples:
  thermologit studio                       try it on simulated scenes
  thermologit studio herd --emissivity 0.98
  thermologit studio herd --no-open --port 8000`;

export function defineStudio(program: Command): void {
  const command = program
    .command("studio")
    .summary("paint a few strokes in the browser, and measure a folder")
    .description(
      "Open a folder of thermal images in the browser: paint, watch the region appear, measure them all.",
    )
    .argument("[dir]", "the folder of images (default: simulated scenes, in thermologit-demo/studio)")
    .option(
      "--port <n>",
      "0 takes any (default: the first free one from 7410)",
      integerOption({ min: 0, max: 65_535 }),
    )
    .option("--no-open", "only print the address")
    .addOption(
      new Option("--backbone <use>", "of the pretrained backbone, as for train; none never downloads it")
        .choices(["auto", "teacher", "none"])
        .default("auto"),
    )
    .addHelpText("after", DETAILS);
  addFrameOptions(addModelsOption(command)).action(
    async (directory: string | undefined, flags: StudioFlags) => {
      await (await import("./run.js")).studio(directory, flags);
    },
  );
}
