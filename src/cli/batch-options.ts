import { type Command, InvalidArgumentError, Option } from "commander";
import type { Shard } from "../batch/inputs/shards.js";
import type { OutputKind } from "../batch/results/result-layout.js";
import { addFrameOptions, type FrameFlags } from "./frame-options.js";
import { choicesOption, integerOption, listOption, numberOption } from "./option-parsers.js";

export const INPUTS_HELP = "images, videos, folders (searched at any depth) or quoted patterns";

/** What `addBatchOptions` adds to a command's parsed options. */
export interface BatchFlags extends FrameFlags {
  readonly out: string;
  readonly only?: OutputKind[];
  readonly also?: OutputKind[];
  readonly shard?: Shard;
  readonly workers?: number;
  readonly shave?: number;
  readonly percentiles?: number[];
  readonly hottest?: number;
  readonly reference?: string;
  readonly classEmissivity?: Record<string, number>;
  readonly fahrenheit?: boolean;
  readonly split?: boolean;
}

const MOST_SHARDS = 100_000;
const MOST_WORKERS = 1024;

/** Adds the options that `segment` and `measure` share. */
export function addBatchOptions(
  command: Command,
  kinds: readonly OutputKind[],
  defaults: readonly OutputKind[],
): Command {
  const extras = kinds.filter((kind) => !defaults.includes(kind));
  command
    .requiredOption("--out <dir>", "where the results go; the same command resumes there")
    .option("--only <kinds>", `write just these, instead of ${defaults.join(",")}`, choicesOption(kinds))
    .option("--also <kinds>", `write these too: ${extras.join(", ")}`, choicesOption(kinds))
    .option("--shard <i/n>", "do only part i of n, counted from 1, for `merge` to join", shardOption)
    .addOption(workersOption());
  const measuring = [
    new Option("--split", "a row for each connected part, numbered alike through a series"),
    new Option("--shave <pixels>", "leave out this much of each region's edge").argParser(
      integerOption({ min: 0 }),
    ),
    new Option("--percentiles <list>", "which to report (default: 5,25,75,95)").argParser(percentilesOption),
    new Option("--hottest <percent>", "average this share of the hottest pixels (default: 10)").argParser(
      numberOption({ above: 0, max: 100 }),
    ),
    new Option("--reference <class>", "add each region's difference from this class's mean"),
    new Option("--class-emissivity <class=x>", "measure a class at its own emissivity; repeatable").argParser(
      classEmissivityOption,
    ),
    new Option("--fahrenheit", "report °F instead of °C"),
  ];
  for (const option of measuring) command.addOption(option.helpGroup("Measurements:"));
  return addFrameOptions(command);
}

export function workersOption(): Option {
  const option = new Option("--workers <n>", "threads to use (default: one for each core)");
  return option.argParser(integerOption({ min: 1, max: MOST_WORKERS }));
}

function shardOption(text: string): Shard {
  const [, index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InvalidArgumentError("Give I/N with I from 1 to N, such as 3/8.");
}

function percentilesOption(text: string, earlier: number[] = []): number[] {
  return [...new Set([...earlier, ...listOption(text).map(numberOption({ min: 0, max: 100 }))])];
}

function classEmissivityOption(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const [, name, value] = /^(.+)=([^=]*)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Give a class and its emissivity, such as hand=0.98.");
  return { ...earlier, [name]: numberOption({ above: 0, max: 1 })(value) };
}
