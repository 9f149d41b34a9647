import { type Command, InvalidArgumentError } from "commander";
import { addFrameOptions, type FrameFlags } from "../frame-options.js";
import { integerOption } from "../option-parsers.js";

export interface Pixel {
  readonly x: number;
  readonly y: number;
}

export interface InfoFlags extends FrameFlags {
  readonly pixel?: readonly Pixel[];
  readonly frame?: number;
  readonly json?: boolean;
}

const EXAMPLES = `
Examples:
  thermologit info FLIR0001.jpg
  thermologit info FLIR0001.jpg --emissivity 0.98 --pixel 160,120 --json
  thermologit info lepton.tiff --scale 0.01 --unit kelvin`;

export function defineInfo(program: Command): void {
  const command = program
    .command("info")
    .summary("show what a thermal file holds")
    .description("Show a thermal file's format, camera, settings and temperatures.")
    .argument("<file>", "a thermal image or video, a matrix of temperatures, or a picture")
    .option(
      "--pixel <x,y>",
      "also show this pixel; 0,0 is the top left of the thermal grid (repeatable)",
      pixelOption,
    )
    .option("--frame <n>", "the frame of a video to describe, from 0 (default: 0)", integerOption({ min: 0 }))
    .option("--json", "print JSON")
    .addHelpText("after", EXAMPLES)
    .action(async (file: string, flags: InfoFlags) => (await import("./run.js")).runInfo(file, flags));
  addFrameOptions(command);
}

function pixelOption(text: string, earlier: readonly Pixel[] = []): Pixel[] {
  const [, x, y] = /^\s*(\d+)\s*,\s*(\d+)\s*$/.exec(text) ?? [];
  if (!x) throw new InvalidArgumentError("Give the column and the row as whole numbers, such as 160,120.");
  return [...earlier, { x: Number(x), y: Number(y) }];
}
