import { type Command, InvalidArgumentError, Option } from "commander";
import type { FitTableOptions } from "../../table/index.js";
import { integerOption, listOption, numberOption } from "../option-parsers.js";
import {
  addTableOptions,
  assignmentsOption,
  levelOption,
  refuseConflicts,
  type TableFlags,
} from "../table-options.js";

export interface FitFlags extends TableFlags, Omit<FitTableOptions, keyof TableFlags | "diagnostics"> {
  readonly case?: FitTableOptions["letterCase"];
  readonly out?: string;
  readonly report?: string;
  readonly table?: string;
  readonly diagnostics?: string | true;
  readonly json?: boolean;
}

const DEFAULT_FOLDS = "5";
const VALIDATION_FOLDS = "10";

const EXAMPLES = `
Examples:
  thermologit fit admissions.csv --target admit --categorical rank
  thermologit fit births.csv --formula "low ~ age + race * smoke" --reference race=white --table odds.html
  thermologit fit regions.csv --join diagnoses.xlsx --by cow --cluster cow --formula "mastitis ~ mean"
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
  addErrorOptions(command);
  addOutputOptions(command);
  addTableOptions(command)
    .addOption(
      new Option("--case <rule>", "whether categories such as AA and Aa differ").choices(["keep", "ignore"]),
    )
    .addHelpText("after", EXAMPLES)
    .action(async (table: string, flags: FitFlags) => {
      refuseConflicts(command);
      await (await import("./run.js")).runFit(table, flags);
    });
}

function addColumnOptions(command: Command): void {
  command
    .optionsGroup("Columns:")
    .option("--formula <formula>", 'the model as R writes it, such as "y ~ a + b * c + log(d)"')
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
      "--reference <levels>",
      "the level to set the others against, as race=white (default: the first)",
      assignmentsOption,
    )
    .option(
      "--positive <class>",
      "the event, fitted against the rest (default: the second of two classes, sorted)",
    )
    .option("--weights <column>", "how many cases each row stands for")
    .option("--offset <column>", "a column that is added to the log-odds as it is")
    .addOption(
      new Option(
        "--weight-kind <kind>",
        "default: counts if all weights are whole, else a survey's sampling weights",
      ).choices(["counts", "sampling"]),
    )
    .option("--impute", "keep rows that miss a feature: the gap becomes the median, and a term of its own")
    .option(
      "--pool-rare <cases>",
      "make one level of those that have fewer cases than this",
      integerOption({ min: 2 }),
    );
}

function addModelOptions(command: Command): void {
  command
    .optionsGroup("The model:")
    .option("--trials <column>", "the target counts the successes in this many trials")
    .option(
      "--ordinal [classes]",
      "fit proportional odds to classes in this order, as low,medium,high",
      listOption,
    )
    .option("--strata <column>", "fit a conditional model to the matched sets that this column names")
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
      "for the folds of --cv and --validate, and the start of gradient descent",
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

function addErrorOptions(command: Command): void {
  command
    .optionsGroup("Standard errors:")
    .option("--cluster <column>", "allow for rows that share this column, such as the images of one animal")
    .option("--independent", "the rows are independent, though a column repeats like an id")
    .addOption(
      new Option("--robust [type]", "errors that hold even if the model does not").choices([
        "HC0",
        "HC1",
        "HC3",
      ]),
    )
    .optionsGroup("Extras (--json and --report have all but --validate unasked, unless the table is large):")
    .addOption(
      new Option("--validate [folds]", "score the model on rows that it was not fitted to")
        .preset(VALIDATION_FOLDS)
        .argParser(integerOption({ min: 2 })),
    )
    .option("--term-tests", "test each term, with all its levels at once")
    .option("--marginal-effects", "each feature's average effect on the probability")
    .option("--roc", "the area under the ROC curve with its interval, and Youden's threshold")
    .option(
      "--dose-at <probabilities>",
      "where the one predictor gives these probabilities, as 0.5,0.9",
      (text) => listOption(text).map(levelOption),
    )
    .option(
      "--diagnostics [file]",
      "calibration, collinearity and influence; each row's go to a .csv or .xlsx file",
    );
}

function addOutputOptions(command: Command): void {
  command
    .optionsGroup("Output:")
    .option("--out <model>", "save the model, for thermologit predict")
    .option("--report <file.html>", "write a page with the table and plots")
    .option("--table <file>", "write the odds ratios for a manuscript: .html, .md, .tex, .csv, .tsv or .xlsx")
    .option("--json", "print the result as JSON")
    .option("--level <level>", "the intervals' confidence level (default: 0.95)", levelOption)
    .addOption(
      new Option("--intervals <method>", "default: profile, unless the table is large").choices([
        "profile",
        "wald",
      ]),
    );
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
