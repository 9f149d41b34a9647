import { type Command, Option } from "commander";
import { listOption, numberOption } from "../option-parsers.js";
import { addTableOptions, levelOption, refuseConflicts, type TableFlags } from "../table-options.js";

export interface PredictFlags extends TableFlags {
  readonly model: string;
  readonly out?: string;
  readonly threshold?: number;
  readonly keep?: string[];
  readonly intervals?: boolean;
  readonly level?: number;
  readonly bare?: boolean;
}

const EXAMPLES = `
Examples:
  thermologit predict applicants.csv --model model.json
  thermologit predict patients.xlsx --model model.json --keep id --threshold 0.2 --out risks.xlsx`;

export function definePredict(program: Command): void {
  const command = program
    .command("predict")
    .summary("label the rows of a table with a fitted model")
    .description(
      "Write each row of a table, in order, with its predicted class and the probability of every class.",
    )
    .argument("<table>", "a table with the model's columns, in any order, or - for standard input")
    .requiredOption("--model <model>", "a model saved by thermologit fit --out")
    .option("--out <file>", "a .csv, .tsv or .xlsx file (default: CSV on standard output)")
    .option(
      "--threshold <probability>",
      "predict the event from this probability on (default: the model's)",
      numberOption({ min: 0, max: 1 }),
    )
    .option("--intervals", "add a confidence interval to each probability")
    .addOption(
      new Option("--level <level>", "their confidence level (default: 0.95)")
        .argParser(levelOption)
        .implies({ intervals: true }),
    )
    .option("--keep <columns>", "copy only these columns of the table, as A,B (default: all)", listOption)
    .addOption(new Option("--bare", "copy no columns of the table").conflicts("keep"));
  addTableOptions(command)
    .addHelpText("after", EXAMPLES)
    .action(async (table: string, flags: PredictFlags) => {
      refuseConflicts(command);
      await (await import("./run.js")).runPredict(table, flags);
    });
}
