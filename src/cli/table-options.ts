import { type Command, InvalidArgumentError, Option } from "commander";
import { findTableConflict } from "../table/model/option-conflicts.js";
import type { TableOptions } from "../table/read/read-table.js";
import { integerOption, listOption } from "./option-parsers.js";
import { inFlags } from "./terminal.js";

export interface TableFlags extends Omit<TableOptions, "name" | "expectedNames"> {
  readonly missing?: string[];
  readonly notMissing?: string[];
  readonly join?: string;
  readonly by?: string[];
  readonly where?: Record<string, string>;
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

/** Parses `A=x,B=y`. A value may hold a comma, and an option that is given again adds to the first. */
export function assignmentsOption(
  text: string,
  earlier: Record<string, string> = {},
): Record<string, string> {
  const entries = text.split(/,(?=[^,=]+=)/).map((item) => {
    const [, column, value] = /^([^=]+)=(.+)$/.exec(item) ?? [];
    if (!column) throw new InvalidArgumentError("Give COLUMN=VALUE, or several with commas between them.");
    return [column.trim(), value.trim()];
  });
  return { ...earlier, ...Object.fromEntries(entries) };
}

export function levelOption(text: string): number {
  const level = Number(text);
  if (level > 0 && level < 1) return level;
  throw new InvalidArgumentError("It must lie between 0 and 1, as 0.95 does.");
}

/** Options that cannot be given together are an error of usage. */
export function refuseConflicts(command: Command): void {
  const conflict = findTableConflict(command.opts());
  if (conflict) command.error(`error: ${inFlags(conflict)}`);
}

/** The options that `fit` and `predict` share. */
export function addTableOptions(command: Command): Command {
  return command
    .optionsGroup("Rows:")
    .option("--join <table>", "add the columns of a second table to the rows that have its key")
    .option("--by <columns>", "the key of --join, as cow, or cow=animal if the names differ", listOption)
    .option("--where <values>", "use only the rows with these values, as class=udder", assignmentsOption)
    .optionsGroup("Reading the table (all are found from the file, unless it is ambiguous):")
    .option(
      "--missing <values>",
      'further cells that mean "missing", besides NA, ? and empty ones',
      listOption,
    )
    .option(
      "--not-missing <values>",
      "cells that are values though they look missing, such as NA or 999",
      listOption,
    )
    .option("--delimiter <character>", "what separates cells: a character, tab or space", parseDelimiter)
    .addOption(new Option("--decimal <mark>", "the decimal mark: point or comma").argParser(parseDecimal))
    .option("--header", "the first row names the columns")
    .option("--no-header", "the first row is data; the columns are c1, c2…")
    .option("--skip <rows>", "ignore this many rows at the top", integerOption({ min: 0 }))
    .option("--sheet <name>", "the sheet of a workbook (default: the first with several rows and columns)");
}
