import { basename, resolve } from "node:path";
import { checkOutput, writeOutput } from "../../batch/output-file.js";
import { InputError } from "../../core/input-error.js";
import { type FitSummary, summarizeFit } from "../../table/model/fit-summary.js";
import { fitTable, type TableFit } from "../../table/model/fit-table.js";
import { MODEL_FORMAT, toLogisticModel } from "../../table/model/table-model.js";
import type { Table } from "../../table/table.js";
import { inputPaths, loadTable } from "../load-table.js";
import { warn } from "../terminal.js";
import type { FitFlags } from "./command.js";
import { formatFit } from "./format-fit.js";
import { describeDropped, describeMethod, describeReferences, remarksOn } from "./remarks.js";

export async function runFit(path: string, flags: FitFlags): Promise<void> {
  const { out, report, json, case: letterCase, delimiter, decimal, header, skip, sheet, ...options } = flags;
  const inputs = inputPaths(path);
  const modelRules = {
    inputs,
    isEarlierOutput: (start: string) => start.slice(0, 80).includes(`"${MODEL_FORMAT}"`),
  };
  if (out && report && resolve(out) === resolve(report)) {
    throw new InputError("bad-option", {
      at: { file: out },
      problem: "--out and --report name the same file",
      remedy: "Give each its own.",
    });
  }
  if (out) checkOutput(out, modelRules);
  if (report) checkOutput(report, { inputs });

  const table = await loadTable(path, { delimiter, decimal, header, skip, sheet });
  const fit = fitTable(table, { ...options, letterCase });
  const summary = summarizeFit(fit);
  const remarks = remarksOn(summary, fit);
  for (const note of fit.design.notes) warn(note);
  if (out) writeOutput(out, `${JSON.stringify(fit.model, null, 2)}\n`, modelRules);
  if (json) {
    for (const note of [...describeDropped(summary), ...remarks]) warn(note);
    console.log(JSON.stringify(summary, null, 2));
  } else {
    console.log(formatFit(summary, fit, remarks));
  }
  if (report) writeOutput(report, await reportPage(table, fit, summary, remarks), { inputs });
}

async function reportPage(
  table: Table,
  { model, design, inference, climb }: TableFit,
  summary: FitSummary,
  remarks: readonly string[],
): Promise<string> {
  const { fitReport } = await import("../../plot/fit-report.js");
  const { X, y, weights, offsets, target, termNames } = design;
  return fitReport({
    title: `${target} in ${basename(table.name ?? "")}`,
    X,
    y,
    weights,
    offsets,
    target,
    // The remarks hold its notes, each with the option that helps.
    inference: inference && { ...inference, notes: [] },
    model: toLogisticModel(model),
    featureNames: termNames,
    classNames: model.classes.map(String),
    losses: climb?.losses,
    threshold: model.threshold,
    notes: [
      ...remarks,
      ...table.notes,
      ...design.notes,
      ...describeDropped(summary),
      ...describeMethod(summary),
      ...describeReferences(model),
    ],
  });
}
