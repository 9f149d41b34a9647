import { type Command, InvalidArgumentError, Option } from "commander";
import { PALETTE_NAMES, type PaletteName } from "../thermal/palettes.js";
import { type ReadOptions, STORED_UNITS } from "../thermal/read-options.js";
import { pickSettings, SETTING_NAMES, SETTING_RULES, type Settings } from "../thermal/settings.js";
import { numberOption } from "./option-parsers.js";

/** What `addFrameOptions` adds to a command's parsed options. */
export interface FrameFlags extends Omit<ReadOptions, "palette"> {
  readonly picturePalette?: PaletteName;
  readonly metadata?: string;
  readonly namePattern?: string;
}

const SETTING_FLAGS: Readonly<Record<keyof Settings, readonly [flags: string, help: string]>> = {
  emissivity: ["--emissivity <fraction>", "of the object, such as 0.98 for skin"],
  distance: ["--distance <metres>", "from the lens to the object"],
  reflectedTemperature: ["--reflected-temperature <°C>", "of the surroundings that the object mirrors"],
  airTemperature: ["--air-temperature <°C>", "of the air on the way"],
  humidity: ["--humidity <percent>", "relative humidity of that air"],
  windowTransmission: ["--window-transmission <fraction>", "of an infrared window or external lens"],
  windowTemperature: ["--window-temperature <°C>", "of that window"],
};

/** Adds the options of every command that reads frames. */
export function addFrameOptions(command: Command): Command {
  for (const name of SETTING_NAMES) {
    const option = new Option(...SETTING_FLAGS[name]).argParser(numberOption(SETTING_RULES[name].possible));
    command.addOption(option.helpGroup("Overrides for the settings in FLIR, DJI and Fluke files:"));
  }
  const others = [
    new Option("--unit <unit>", "of the numbers and of --range (default: relative)").choices(STORED_UNITS),
    new Option("--scale <x>", "temperature = number × scale + offset").argParser(numberOption({ above: 0 })),
    new Option("--offset <x>", "see --scale").argParser(numberOption()),
    new Option("--range <min,max>", "ends of a picture's colour bar, to estimate degrees").argParser(
      rangeOption,
    ),
    new Option("--picture-palette <name>", "a picture's palette (default: found from its colours)").choices(
      PALETTE_NAMES,
    ),
  ];
  for (const option of others)
    command.addOption(option.helpGroup("Files that do not state their temperatures:"));
  const ofFiles = [
    new Option("--band <n|name>", "the band of a TIFF, from 1 (default: the one named as thermal)").argParser(
      (text) => (/^\d+$/.test(text) ? Number(text) : text),
    ),
    new Option("--metadata <table>", "a field log: a row for each image, with its settings and other facts"),
    new Option("--name-pattern <pattern>", 'takes facts from file names, as in "{animal}/{day}_*"'),
  ];
  for (const option of ofFiles) command.addOption(option.helpGroup("Reading files:"));
  return command;
}

/** Only the options that were given, as plain JSON. */
export function readOptionsFrom(flags: FrameFlags): ReadOptions {
  const { unit, scale, offset, range, band, picturePalette: palette } = flags;
  const given = Object.entries({ unit, scale, offset, range, band, palette }).filter(
    ([, value]) => value !== undefined,
  );
  return { ...pickSettings(flags), ...Object.fromEntries(given) };
}

export function rangeOption(text: string): [number, number] {
  const ends = text.split(",").map(numberOption());
  if (ends.length === 2 && ends[0] < ends[1]) return [ends[0], ends[1]];
  throw new InvalidArgumentError("Give two numbers with the lower first, such as 20,37.5.");
}
