import { type Command, InvalidArgumentError, Option } from "commander";
import { type FitTableOptions, findConflict } from "../../table/model/fit-options.js";
import { integerOption, listOption, numberOption } from "../option-parsers.js";
import { addTableOptions, type TableFlags } from "../table-options.js";
import { inFlags } from "../terminal.js";

export interface FitFlags extends TableFlags, Omit<FitTableOptions, "missing"> {
  readonly case?: FitTableOptions["letterCase"];
  readonly out?: string;
  readonly report?: string;
  readonly json?: boolean;
}

const DEFAULT_FOLDS = "5";

const EXAMPLES = `
Examples:
  thermologit fit admissions.csv --target admit --categorical rank
  thermologit fit trial.xlsx --target outcome --positive recovered --report fit.html
  thermologit fit wide.csv.gz --target label --cv --l1-ratio 1 --out model.json
  thermologit fit points.txt --solver gradient-ascent --learning-rate 0.001 --epochs 500`;

export function defineFit(program: Command): void {
  const command = program
    .command("fit")
    .summary("fit a logistic regression to a table")
    .description("Fit a logistic regression to a table, and print its coefficients and how well it fits.")
    .argument(
      "<table>",
      "CSV, TSV, whitespace-separated or LIBSVM (gzipped or not), xlsx, or - for standard input",
    );
  addColumnOptions(command);
  addModelOptions(command);
  addOutputOptions(command);
  addTableOptions(command)
    .addOption(
      new Option("--case <rule>", "whether categories such as AA and Aa differ").choices(["keep", "ignore"]),
    )
    .addHelpText("after", EXAMPLES)
    .action(async (table: string, flags: FitFlags) => {
      const conflict = findConflict(flags);
      if (conflict) command.error(`error: ${inFlags(conflict)}`);
      await (await import("./run.js")).runFit(table, flags);
    });
}

function addColumnOptions(command: Command): void {
  command
    .optionsGroup("Columns:")
    .option(
      "--target <column>",
      "the classes to predict (default: the last column, if it has two values or is the only one of text)",
    )
    .option(
      "--features <columns>",
      "the columns to predict from, as A,B (default: all others but names, ids and dates)",
      listOption,
    )
    .option("--exclude <columns>", "columns to leave out", listOption)
    .option("--categorical <columns>", "columns whose numbers are categories", listOption)
    .option(
      "--positive <class>",
      "the event, fitted against the rest (default: the second of two classes, sorted)",
    )
    .option("--weights <column>", "how many cases each row stands for")
    .option("--offset <column>", "a column that is added to the log-odds as it is");
}

function addModelOptions(command: Command): void {
  command
    .optionsGroup("The model:")
    .option(
      "--l2 <strength>",
      "ridge penalty: adds strength/2 · Σw² to the mean log-loss",
      numberOption({ min: 0 }),
    )
    .option("--l1 <strength>", "lasso penalty: adds strength · Σ|w|", numberOption({ min: 0 }))
    .addOption(
      new Option("--cv [folds]", "choose the penalty by cross-validation")
        .preset(DEFAULT_FOLDS)
        .argParser(integerOption({ min: 2 })),
    )
    .option(
      "--l1-ratio <share>",
      "L1's share of the penalty that --cv chooses (default: 0, ridge)",
      numberOption({ min: 0, max: 1 }),
    )
    .option("--standardize", "penalise columns scaled to a standard deviation of 1 (default with --cv)")
    .option("--no-standardize", "penalise the columns as they are (default with --l1 and --l2)")
    .option("--firth", "Firth's bias reduction: finite estimates under separation")
    .option("--class-weights <weights>", "balanced, or a list such as no=1,yes=5", parseClassWeights)
    .option(
      "--threshold <probability>",
      "predict the event from this probability on (default: 0.5)",
      numberOption({ min: 0, max: 1 }),
    )
    .option(
      "--seed <number>",
      "for the folds of --cv and the start of gradient descent",
      integerOption({ min: 0 }),
    )
    .optionsGroup("The textbook methods:")
    .addOption(
      new Option("--solver <name>", "take fixed steps in place of the exact fit").choices([
        "gradient-descent",
        "gradient-ascent",
      ]),
    )
    .option(
      "--learning-rate <rate>",
      "the step (default: 0.2 for descent, 0.001 for ascent)",
      numberOption({ above: 0 }),
    )
    .option(
      "--epochs <count>",
      "the number of steps (default: 1000 for descent, 500 for ascent)",
      integerOption({ min: 1 }),
    );
}

function addOutputOptions(command: Command): void {
  command
    .optionsGroup("Output:")
    .option("--out <model>", "save the model, for thermologit predict")
    .option("--report <file.html>", "write a page with the table and plots")
    .option("--json", "print the result as JSON")
    .option("--level <level>", "the intervals' confidence level (default: 0.95)", parseLevel)
    .addOption(
      new Option("--intervals <method>", "default: profile, unless the table is large").choices([
        "profile",
        "wald",
      ]),
    );
}

function parseLevel(text: string): number {
  const level = Number(text);
  if (level > 0 && level < 1) return level;
  throw new InvalidArgumentError("It must lie between 0 and 1, as 0.95 does.");
}

function parseClassWeights(text: string): FitFlags["classWeights"] {
  if (text === "balanced") return text;
  const entries = listOption(text).map((item) => {
    const [, label, weight] = /^(.+)[=:](.+)$/.exec(item) ?? [];
    if (!label) throw new InvalidArgumentError("Give balanced, or a list such as no=1,yes=5.");
    return [label.trim(), numberOption({ above: 0 })(weight)];
  });
  return Object.fromEntries(entries);
}
