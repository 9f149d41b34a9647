import { type Command, InvalidArgumentError, Option } from "commander";
import type { TableOptions } from "../table/read/read-table.js";
import { integerOption, listOption } from "./option-parsers.js";

export interface TableFlags extends Omit<TableOptions, "name" | "expectedNames"> {
  readonly missing?: string[];
}

const DELIMITERS = new Map([
  ["tab", "\t"],
  ["\\t", "\t"],
  ["space", " "],
  ["comma", ","],
  ["semicolon", ";"],
]);

function parseDelimiter(text: string): string {
  const delimiter = DELIMITERS.get(text) ?? text;
  if (delimiter.length !== 1) throw new InvalidArgumentError("Give one character, or tab, or space.");
  return delimiter;
}

function parseDecimal(text: string): string {
  if (text === "point" || text === ".") return ".";
  if (text === "comma" || text === ",") return ",";
  throw new InvalidArgumentError("Give point or comma.");
}

/** The options that `fit` and `predict` share. */
export function addTableOptions(command: Command): Command {
  return command
    .optionsGroup("Reading the table (all are found from the file, unless it is ambiguous):")
    .option(
      "--missing <values>",
      'further cells that mean "missing", besides NA, ? and empty ones',
      listOption,
    )
    .option("--delimiter <character>", "what separates cells: a character, tab or space", parseDelimiter)
    .addOption(new Option("--decimal <mark>", "the decimal mark: point or comma").argParser(parseDecimal))
    .option("--header", "the first row names the columns")
    .option("--no-header", "the first row is data; the columns are c1, c2…")
    .option("--skip <rows>", "ignore this many rows at the top", integerOption({ min: 0 }))
    .option("--sheet <name>", "the sheet of a workbook (default: the first with several rows and columns)");
}
