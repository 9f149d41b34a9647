import { InputError } from "../../core/input-error.js";
import { once } from "../../core/once.js";
import { counted, quote, quoteList } from "../../core/wording.js";
import { withScratch } from "../../kernels/memory.js";
import { allocateLargeZeros } from "../../kernels/threads.js";
import { bareEstimate, type Inference, type Metrics, predictProba } from "../../logistic/index.js";
import type { TableModel } from "../../score/model.js";
import { type Design, designOf } from "../design/design.js";
import { type ModelFrame, readModelFrame } from "../design/model-frame.js";
import type { TableInput } from "../from-objects.js";
import { cellAt, pick } from "../table.js";
import { type Cases, caseLabelsOf, caseProbabilities, metricsOf } from "./cases.js";
import { type Estimates, estimate, hasSamplingWeights } from "./estimate.js";
import { checkFitOptions, checkOptionsSuitDesign, type FitTableOptions } from "./fit-options.js";
import { probabilitiesIn, toTableModel } from "./table-model.js";
import { type HeldOut, validate } from "./validate.js";

export type Family = "binomial" | "multinomial" | "ordinal" | "conditional";

export interface TableFit extends Estimates {
  readonly family: Family;
  readonly model: TableModel;
  readonly design: Design;
  /** Where each row of the design is in the file, counted from 1. */
  readonly rowNumbers: Int32Array;
  /** In a conditional model, a probability is the chance of being the one case of the row's set. */
  readonly fitted: Cases;
  /** Of `fitted`; its classes are indexes into `model.classes`. */
  readonly metrics: Metrics;
  readonly heldOut?: HeldOut;
  /** Of the one predictor, if the table states it. */
  readonly unit?: string;
  /** Why something that `infer` gave is withheld, or was left out. */
  readonly notes: { readonly code: string; readonly message: string }[];
  readonly options: Omit<FitTableOptions, "join">;
}

/** Fits a table's classes to its other columns, with the statistics that `thermologit fit` prints. */
export function fitTable(table: TableInput, options: FitTableOptions = {}): TableFit {
  checkFitOptions(options);
  const frame = readModelFrame(table, options);
  return withScratch(() => {
    // The solver reads X where it is built. A copy that outlives the scratch is made only if it is asked for.
    const fit = fitDesign(frame, designOf(frame, frame.sample, options, allocateLargeZeros), options);
    const get = once(() => designOf(frame, frame.sample, options).X);
    return { ...fit, design: Object.defineProperty({ ...fit.design }, "X", { get }) };
  });
}

function fitDesign(frame: ModelFrame, design: Design, options: FitTableOptions): TableFit {
  checkOptionsSuitDesign(options, design, frame.table.name);
  const unit = unitOfPredictor(design, frame);
  const { solution, ...estimates } = estimate(design, options);
  const isOverconfident = design.repeatedIds && estimates.inference?.intervalMethod;
  const inference =
    estimates.inference && isOverconfident ? withoutErrors(estimates.inference) : estimates.inference;
  const model = toTableModel({ solution, inference }, design, frame.table, options);
  const fitted = fittedCases(model, frame, design, options);
  const { join: _, ...plainOptions } = options;
  return {
    ...estimates,
    inference,
    family: familyOf(model),
    model,
    design,
    rowNumbers: pick(frame.table.rowNumbers, frame.sample.rows),
    fitted,
    metrics: metricsOf(fitted, model),
    heldOut: options.validate ? validate(frame, design, model, options) : undefined,
    unit,
    notes: isOverconfident ? [repeatedIdsNote(design.repeatedIds, design)] : [],
    options: plainOptions,
  };
}

function familyOf({ strata, cutpoints, classes }: TableModel): Family {
  if (strata !== undefined) return "conditional";
  return cutpoints ? "ordinal" : classes.length > 2 ? "multinomial" : "binomial";
}

function fittedCases(model: TableModel, frame: ModelFrame, design: Design, options: FitTableOptions): Cases {
  const { y, rows, weights } = caseLabelsOf(design);
  const probabilities =
    design.strata || design.trials
      ? caseProbabilities(probabilitiesIn(model, frame, frame.sample), rows, model.classes.length)
      : predictProba(model, design.X, { offsets: design.offsets });
  if (!weights || !hasSamplingWeights(design, options)) return { y, rows, weights, probabilities };
  // Scaled to a mean of 1, sampling weights make a confusion table that adds up to the number of rows.
  const mean = weights.reduce((sum, weight) => sum + weight) / weights.length;
  return { y, rows, weights: weights.map((weight) => weight / mean), probabilities };
}

function withoutErrors(inference: Inference): Inference {
  return {
    ...inference,
    terms: inference.terms.map((term) => ({
      ...term,
      ...bareEstimate(term.estimate),
      oddsRatio: term.oddsRatio,
    })),
    notes: inference.notes.filter(({ code }) => code !== "wald-intervals" && code !== "no-profile"),
    errors: null,
    intervalMethod: null,
    covariance: null,
    covarianceRoot: null,
    likelihoodRatio: null,
    wald: null,
  };
}

function repeatedIdsNote({ column, groups }: NonNullable<Design["repeatedIds"]>, { target, y }: Design) {
  const name = quote(column);
  return {
    code: "repeated-ids",
    message: `Standard errors, p-values and intervals are withheld: ${name} repeats like an id and ${quote(target)} never varies within it, so ${counted(y.length, "row")} may be only ${counted(groups, "subject")}. Pass \`cluster: ${name}\` to allow for that, or \`independent\` if the rows are independent.`,
  };
}

/** The statistics of `regions.csv` that are temperatures when its column `unit` says so. */
const TEMPERATURE = /^(mean|median|min|max|p\d+|hottest_.*_mean|sd|(max_)?difference|left_minus_right)$/;
const DEGREES = new Map<unknown, string>([
  ["celsius", "°C"],
  ["fahrenheit", "°F"],
]);

/** Refuses temperatures in several units, and gives the unit of the one predictor. */
function unitOfPredictor({ features }: Design, { table, sample }: ModelFrame): string | undefined {
  const column = table.columns.find(({ name }) => name === "unit");
  const temperature = features.find(({ name }) => TEMPERATURE.test(name));
  const units =
    column && temperature ? [...new Set(Array.from(sample.rows, (row) => cellAt(column, row)))] : [];
  if (units.length > 1 && units.some((unit) => DEGREES.has(unit))) {
    throw new InputError("mixed-units", {
      at: { file: table.name, column: temperature?.name },
      problem: `the rows are in different units: ${quoteList(units)}`,
      remedy: "Measure all images in one unit, or keep one with `where: unit=celsius`.",
    });
  }
  return features.length === 1 ? (DEGREES.get(units[0]) ?? features[0].unit) : undefined;
}
