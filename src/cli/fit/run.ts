import { basename, resolve } from "node:path";
import { checkOutput, writeOutput } from "../../batch/files/output-file.js";
import { InputError } from "../../core/input-error.js";
import { counted } from "../../core/wording.js";
import { formatOddsRatioTable, tableFormatOf } from "../../plot/manuscript-table.js";
import { MODEL_FORMAT } from "../../score/model.js";
import { columnOf } from "../../table/from-objects.js";
import {
  type FitSummary,
  fitTable,
  oddsRatioRows,
  summarizeFit,
  type TableFit,
  toLogisticModel,
} from "../../table/index.js";
import { inputPaths, loadTable, writeColumns } from "../load-table.js";
import { inFlags, warn } from "../terminal.js";
import type { FitFlags } from "./command.js";
import { extraSections } from "./extras.js";
import { formatFit } from "./format-fit.js";
import { describeDropped, describeMethod, describeModel, describeReferences, remarksOn } from "./remarks.js";

const BESIDE_INTERACTIONS =
  "The odds ratio of a variable that is also in an interaction holds where the others in it are at their reference, or 0.";

export async function runFit(path: string, flags: FitFlags): Promise<void> {
  const { out, report, table: manuscript, json, diagnostics, case: letterCase, join, ...rest } = flags;
  const { delimiter, decimal, header, skip, sheet, ...options } = rest;
  const residuals = typeof diagnostics === "string" ? diagnostics : undefined;
  const inputs = inputPaths(path, join);
  const modelRules = {
    inputs,
    isEarlierOutput: (start: string) => start.slice(0, 80).includes(`"${MODEL_FORMAT}"`),
  };
  checkAllDiffer([out, report, manuscript, residuals]);
  if (manuscript) tableFormatOf(manuscript);
  if (out) checkOutput(out, modelRules);
  for (const file of [report, manuscript, residuals]) if (file) checkOutput(file, { inputs });

  const table = await loadTable(path, { delimiter, decimal, header, skip, sheet });
  const other = join === undefined ? undefined : await loadTable(join, {});
  const fit = fitTable(table, {
    ...options,
    letterCase,
    join: other,
    diagnostics: diagnostics ? true : undefined,
  });
  const summary = summarizeFit(fit, { brief: !json });
  const remarks = remarksOn(summary, fit);
  for (const note of fit.design.notes) warn(note);
  if (out) writeOutput(out, formatModel(fit.model), modelRules);
  if (json) {
    for (const note of [...describeDropped(summary), ...remarks]) warn(note);
    console.log(JSON.stringify(summary, null, 2));
  } else {
    console.log(formatFit(summary, fit, remarks));
  }
  if (residuals && !summary.diagnostics) process.exitCode = 1;
  if (residuals && summary.diagnostics)
    await writeColumns(residuals, residualColumns(summary.diagnostics), { inputs });
  if (manuscript) writeOutput(manuscript, await manuscriptTable(fit, summary, manuscript), { inputs });
  if (report) {
    const notes = [...table.notes, ...(other?.notes ?? [])];
    const title = `${summary.target} in ${basename(table.name ?? "")}`;
    writeOutput(report, await reportPage(fit, json ? summary : summarizeFit(fit), title, notes), { inputs });
  }
}

function checkAllDiffer(outputs: readonly (string | undefined)[]): void {
  const files = outputs.filter((file) => file !== undefined);
  const file = files.find((name, i) => files.findIndex((other) => resolve(other) === resolve(name)) < i);
  if (file === undefined) return;
  throw new InputError("bad-option", {
    at: { file },
    problem: "two outputs name the same file",
    remedy: "Give each its own.",
  });
}

/** A line for each field, so that the file is both small and readable. */
function formatModel(model: TableFit["model"]): string {
  const fields = Object.entries(model).filter(([, value]) => value !== undefined);
  return `{\n${fields.map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`).join(",\n")}\n}\n`;
}

function residualColumns(diagnostics: NonNullable<FitSummary["diagnostics"]>) {
  const columns = {
    row: diagnostics.rows,
    pearson_residual: diagnostics.pearsonResiduals,
    deviance_residual: diagnostics.devianceResiduals,
    leverage: diagnostics.leverage,
    cooks_distance: diagnostics.cooksDistance,
  };
  return Object.entries(columns).map(([name, values = []]) => columnOf(name, values));
}

function manuscriptTable(fit: TableFit, summary: FitSummary, file: string) {
  const { rowsUsed, intervalMethod, level } = summary;
  const intervals = intervalMethod === "wald" ? "Wald's" : "by profile likelihood";
  const notes = [
    `${describeModel(summary, fit)}.`,
    [`${counted(rowsUsed, "row")} used.`, ...describeDropped(summary), ...describeMethod(summary)].join(" "),
    ...(intervalMethod
      ? [
          `Each odds ratio is adjusted for all other terms. Intervals are ${intervals}, and p-values are Wald's.`,
        ]
      : []),
    ...(fit.model.terms?.some((term) => term.length > 1) ? [BESIDE_INTERACTIONS] : []),
    ...remarksOn(summary, fit).filter(
      (_, i) => !/^(wald-intervals|extras-on-request)$/.test(summary.notes[i]?.code),
    ),
  ];
  return formatOddsRatioTable({ rows: oddsRatioRows(fit), level: level ?? 0.95, notes }, tableFormatOf(file));
}

async function reportPage(
  fit: TableFit,
  summary: FitSummary,
  title: string,
  readingNotes: string[],
): Promise<string> {
  const { fitReport } = await import("../../plot/fit-report/report.js");
  const { model, design, inference, climb } = fit;
  const { X, y, weights, offsets, target, termNames } = design;
  return fitReport({
    title,
    subtitle: describeModel(summary, fit),
    cases: fit.fitted,
    heldOut: fit.heldOut?.cases,
    sections: extraSections(summary),
    // The chart's axis is the design's column, which a formula may have transformed.
    cutoff: termNames[0] === summary.cutoff?.column ? summary.cutoff.value : undefined,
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
      ...remarksOn(summary, fit),
      ...[...readingNotes, ...design.notes].map(inFlags),
      ...describeDropped(summary),
      ...describeMethod(summary),
      ...describeReferences(model),
    ],
  });
}
