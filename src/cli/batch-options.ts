import { type Command, InvalidArgumentError, Option } from "commander";
import type { BatchMeasureOptions, MeasureFolderOptions, SegmentFolderOptions } from "../batch/index.js";
import type { Shard } from "../batch/inputs/shards.js";
import type { OutputKind } from "../batch/results/result-layout.js";
import type { Blackbody } from "../regions/index.js";
import { PALETTE_NAMES } from "../thermal/palettes.js";
import { addFrameOptions, type FrameFlags, rangeOption } from "./frame-options.js";
import { choicesOption, integerOption, listOption, numberOption } from "./option-parsers.js";

export const INPUTS_HELP = "images, videos, folders (searched at any depth) or quoted patterns";

/** What `addBatchOptions` adds to a command's parsed options. */
export interface BatchFlags
  extends FrameFlags,
    Omit<SegmentFolderOptions & MeasureFolderOptions, "read" | "measure" | "outputs">,
    Omit<BatchMeasureOptions, "hottestPercent"> {
  readonly only?: OutputKind[];
  readonly also?: OutputKind[];
  readonly hottest?: number;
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
  const pixels = integerOption({ min: 0 });
  command
    .optionsGroup("Regions:")
    .option("--rois <path>", "regions drawn in LabelMe, QGIS or ImageJ: a file for all frames, or a folder")
    .option("--roi-name <property>", "the property that names a GeoJSON feature")
    .option("--above <°C>", "keep only the pixels that are warmer", numberOption())
    .option("--below <°C>", "keep only the pixels that are colder", numberOption())
    .option("--split", "count objects: a row for each, numbered alike through a series")
    .option("--min-pixels <n>", "leave out objects that are smaller", pixels)
    .option("--shave <pixels>", "leave out this much of each region's edge", pixels)
    .optionsGroup("Measurements:")
    .option("--percentiles <list>", "which to report (default: 5,25,75,95)", percentilesOption)
    .option(
      "--hottest <percent>",
      "average this share of the hottest pixels (default: 10)",
      numberOption({ above: 0, max: 100 }),
    )
    .option("--reference <name>", "add each region's difference from this class or drawn region")
    .option(
      "--class-emissivity <name=x>",
      "a class's or drawn region's own emissivity; repeatable",
      classEmissivityOption,
    )
    .option(
      "--blackbody <roi=°C>",
      "correct each frame so that this drawn region reads true",
      blackbodyOption,
    )
    .option("--fahrenheit", "report °F instead of °C")
    .optionsGroup("Overlays and report:")
    .option("--span <min,max>", "one colour scale for all frames, in °C (default: each its own)", rangeOption)
    .addOption(new Option("--palette <name>", "the overlays' colours (default: iron)").choices(PALETTE_NAMES))
    .option("--title <text>", "of the report");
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

function blackbodyOption(text: string): Blackbody {
  const [, roi, value] = /^(.+)=([^=]*)$/.exec(text) ?? [];
  if (!roi) throw new InvalidArgumentError("Give a drawn region and its true temperature, such as plate=35.");
  return { roi, temperature: numberOption({ above: -273.15 })(value) };
}
