import { readFileSync, statSync } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { atFile } from "../../batch/files/file-errors.js";
import { counted, describeMissing, quote, shortList } from "../../core/wording.js";
import { decodeText } from "../../io/text.js";
import { formatNumber } from "../../plot/format-statistics.js";
import { chooseRows } from "../../table/design/choose-rows.js";
import { findColumns } from "../../table/design/find-columns.js";
import { columnOf } from "../../table/from-objects.js";
import {
  type Column,
  neededColumns,
  parseTableModel,
  predictTable,
  type Table,
  type TableModel,
  type TablePrediction,
} from "../../table/index.js";
import { checkModelSize } from "../../table/model/parse-model.js";
import { csvOfColumns } from "../../table/write-columns.js";
import { inputPaths, loadTable, writeColumns } from "../load-table.js";
import { warn } from "../terminal.js";
import type { PredictFlags } from "./command.js";

export async function runPredict(path: string, flags: PredictFlags): Promise<void> {
  const { out, join, by, ...options } = flags;
  const model = loadModel(flags.model);
  const whole = await loadTable(path, { ...flags, expectedNames: neededColumns(model) });
  const other = join === undefined ? undefined : await loadTable(join, {});
  const notes: string[] = [];
  const { table } = chooseRows(whole, { join: other, by, where: flags.where }, notes);
  const kept = flags.bare ? [] : flags.keep ? findColumns(table, flags.keep) : table.columns;
  const prediction = predictTable(model, table, options);
  const columns = predictionColumns(prediction, kept);
  const rules = {
    inputs: [...inputPaths(path, join), flags.model],
    isEarlierOutput: (start: string) => start.startsWith("PK") || PREDICTION_HEADER.test(start),
  };
  if (out) await writeColumns(out, columns, rules);
  else await pipeline(Readable.from(csvOfColumns(columns)), process.stdout, { end: false });
  for (const remark of [...notes, ...remarksOn(prediction, model, table)]) warn(remark);
  if (prediction.refused.length === table.rows) process.exitCode = 1;
}

function loadModel(path: string): TableModel {
  const bytes = atFile(path, () => {
    checkModelSize(statSync(path).size, path);
    return readFileSync(path);
  });
  return parseTableModel(decodeText(bytes), path);
}

function remarksOn(prediction: TablePrediction, model: TableModel, { rowNumbers }: Table): string[] {
  const { labels, missing, refused, check, notes } = prediction;
  const remarks = [...notes];
  const incomplete = labels.filter((label) => label === null).length - refused.length;
  if (incomplete > 0)
    remarks.push(
      `No prediction for ${counted(incomplete, "row")} with missing values, in ${describeMissing(missing)}.`,
    );
  if (refused.length > 0) {
    const examples = shortList(refused, 3, ({ row, reason }) => `row ${rowNumbers[row]} (${reason})`);
    remarks.push(
      `No prediction for ${counted(refused.length, "row")}: ${examples}. The last column says why.`,
    );
  }
  if (check) {
    const { accuracy, logLoss } = check.metrics;
    remarks.push(
      `Against ${quote(model.target)} in ${counted(check.rows, "row")}: accuracy ${formatNumber(accuracy)}, log-loss ${formatNumber(logLoss)}.`,
    );
  }
  return remarks;
}

/** Matches the header of `predictionColumns`, however it is delimited. */
export const PREDICTION_HEADER = /^(.*\W)?prediction(_new)*\W+probability_/;

/** The given columns, then the label, each class's probability, any intervals, and why some rows have none. */
export function predictionColumns(prediction: TablePrediction, kept: readonly Column[]): Column[] {
  const { classes, labels, probabilities, intervals, refused } = prediction;
  const numbers = (name: string, values: Float64Array): Column => ({ name, numbers: values, texts: [] });
  const ofClasses = (prefix: string, values: Float64Array, shown = classes) =>
    shown.map((label, k) =>
      numbers(
        `${prefix}_${label}`,
        new Float64Array(labels.length).map((_, row) => values[row * shown.length + k]),
      ),
    );
  const added = [columnOf("prediction", labels), ...ofClasses("probability", probabilities)];
  if (intervals) {
    const shown = classes.length === 2 ? classes.slice(1) : classes;
    added.push(...ofClasses("lower", intervals.lower, shown), ...ofClasses("upper", intervals.upper, shown));
    if (classes.length === 2)
      added.push(numbers("log_odds", intervals.logOdds), numbers("log_odds_se", intervals.standardErrors));
  }
  if (refused.length > 0) {
    const reasons = new Map(refused.map(({ row, reason }) => [row, reason]));
    added.push(
      columnOf(
        "reason",
        labels.map((_, row) => reasons.get(row)),
      ),
    );
  }
  let suffix = "";
  while (added.some(({ name }) => kept.some((column) => column.name === name + suffix))) suffix += "_new";
  return [...kept, ...added.map((column) => ({ ...column, name: column.name + suffix }))];
}
