import { type Command, Option } from "commander";
import { PALETTE_NAMES, type PaletteName } from "../../thermal/palettes.js";
import { workersOption } from "../batch-options.js";
import { addFrameOptions, type FrameFlags, rangeOption } from "../frame-options.js";

export interface ConvertFlags extends FrameFlags {
  readonly to: "csv" | "tiff" | "png" | "photo";
  readonly out: string;
  readonly workers?: number;
  readonly bare?: boolean;
  readonly palette?: PaletteName;
  readonly span?: readonly [number, number];
}

const PNG_ONLY = ["bare", "palette", "span"] as const;

const EXAMPLES = `
Each image becomes DIR/NAME.csv, .tiff or .png, and a video's frames DIR/NAME/000000.csv and so on.
DIR/sources.jsonl records each file's unit, settings, camera and times.

Examples:
  thermologit convert photos --to tiff --out degrees
  thermologit convert run.seq --to png --span 20,40 --out pictures
  thermologit convert photos --to png --bare --out to-label
  thermologit convert inspection --to photo --out photos`;

export function defineConvert(program: Command): void {
  const command = program
    .command("convert")
    .summary("write thermal files as CSV, TIFF or PNG, or extract their photos")
    .description(
      "Write thermal files as CSV or float32 TIFF in °C, or as false-colour PNG with a colour bar, or extract their visible photos.",
    )
    .argument("<input...>", "files, folders or patterns")
    .addOption(
      new Option("--to <format>", "what to write")
        .choices(["csv", "tiff", "png", "photo"])
        .makeOptionMandatory(),
    )
    .requiredOption("--out <dir>", "the folder to write to")
    .option("--bare", "PNG of the thermal grid's exact size, with no colour bar, to draw labels on")
    .addOption(new Option("--palette <name>", "the colours of a PNG (default: iron)").choices(PALETTE_NAMES))
    .option(
      "--span <min,max>",
      "the values at the ends of a PNG's palette (default: each frame's own)",
      rangeOption,
    )
    .addOption(workersOption())
    .addHelpText("after", EXAMPLES)
    .action(async (inputs: string[], flags: ConvertFlags) => {
      const misplaced = flags.to !== "png" && PNG_ONLY.find((name) => flags[name]);
      if (misplaced) command.error(`error: --${misplaced} goes only with --to png`);
      await (await import("./run.js")).convert(inputs, flags);
    });
  addFrameOptions(command);
}
