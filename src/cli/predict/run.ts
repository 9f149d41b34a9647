import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { atFile } from "../../batch/file-errors.js";
import { checkOutput, type OutputRules, writeOutput } from "../../batch/output-file.js";
import { counted, describeMissing, quote } from "../../core/wording.js";
import { readCells } from "../../io/cells/read-cells.js";
import { csvPieces } from "../../io/cells/write-cells.js";
import { formatXlsx } from "../../io/cells/write-workbook.js";
import { decodeText } from "../../io/text.js";
import { formatNumber } from "../../plot/format-statistics.js";
import { findColumns } from "../../table/design/find-columns.js";
import { neededColumns } from "../../table/model/match-columns.js";
import { checkModelSize, parseTableModel } from "../../table/model/parse-model.js";
import {
  PREDICTION_HEADER,
  predictionRows,
  predictTable,
  type TablePrediction,
} from "../../table/model/predict-table.js";
import type { TableModel } from "../../table/model/table-model.js";
import { inputPaths, loadTable } from "../load-table.js";
import { warn } from "../terminal.js";
import type { PredictFlags } from "./command.js";

export async function runPredict(path: string, flags: PredictFlags): Promise<void> {
  const { out } = flags;
  const extension = extname(out ?? "").toLowerCase();
  const inputs = [...inputPaths(path), flags.model];
  const rules = {
    inputs,
    isEarlierOutput: out && extension === ".xlsx" ? await workbookTest(out) : isPredictionText,
  };
  if (out) checkOutput(out, rules);

  const model = loadModel(flags.model);
  const table = await loadTable(path, { ...flags, expectedNames: neededColumns(model) });
  const kept = flags.bare ? [] : flags.keep ? findColumns(table, flags.keep) : table.columns;
  const prediction = predictTable(model, table, flags);
  const rows = predictionRows(prediction, kept);
  if (!out) await pipeline(Readable.from(csvPieces(rows)), process.stdout, { end: false });
  else if (extension === ".xlsx") writeOutput(out, await formatXlsx(rows), rules);
  else writeOutput(out, csvPieces(rows, { delimiter: extension === ".tsv" ? "\t" : "," }), rules);
  for (const remark of remarksOn(prediction, model)) warn(remark);
}

function loadModel(path: string): TableModel {
  const bytes = atFile(path, () => {
    checkModelSize(statSync(path).size, path);
    return readFileSync(path);
  });
  return parseTableModel(decodeText(bytes), path);
}

const isPredictionText = (start: string) => PREDICTION_HEADER.test(start);

/** A workbook's first bytes do not tell whose it is, so its header is read. */
async function workbookTest(path: string): Promise<OutputRules["isEarlierOutput"]> {
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  const cells = isFile ? await readCells(readFileSync(path)).catch(() => undefined) : undefined;
  return () => isPredictionText(cells?.rows[0].join() ?? "");
}

function remarksOn({ labels, missing, check, notes }: TablePrediction, model: TableModel): string[] {
  const remarks = [...notes];
  if (missing.length > 0) {
    const count = labels.filter((label) => label === null).length;
    remarks.push(
      `No prediction for ${counted(count, "row")} with missing values, in ${describeMissing(missing)}.`,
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
