import * as v from "valibot";
import { InputError } from "../../core/input-error.js";
import { type ModelKind, readModelJson } from "../../core/model-header.js";
import { sum } from "../../core/sum.js";
import { columnsIn, type Expression, OPERATORS, type Operator } from "../../score/expression.js";
import {
  type Feature,
  MODEL_FORMAT,
  MODEL_VERSION,
  type TableModel,
  type Variable,
} from "../../score/model.js";
import { termsOf } from "../../score/terms.js";

/** Room for several million coefficients. */
const MAXIMUM_MODEL_BYTES = 200_000_000;

const finite = v.pipe(v.number(), v.finite());
const level = v.union([finite, v.string()]);
const levels = v.pipe(
  v.array(level),
  v.minLength(2),
  v.check((values) => new Set(values).size === values.length, "a value occurs twice"),
);

const operator = v.picklist(Object.keys(OPERATORS) as Operator[]);
const expression: v.GenericSchema<Expression> = v.lazy((input) => {
  if (!Array.isArray(input)) return level;
  return input.length === 2
    ? v.strictTuple([operator, expression])
    : v.strictTuple([operator, expression, expression]);
});
const feature = v.object({
  name: v.string(),
  levels: v.optional(levels),
  pooled: v.optional(v.array(level)),
  fill: v.optional(level),
  range: v.optional(v.strictTuple([finite, finite])),
  unit: v.optional(v.string()),
  decimal: v.optional(v.picklist([".", ","])),
});
const basis = v.pipe(
  v.object({
    knots: v.pipe(v.array(finite), v.minLength(1)),
    polynomials: v.array(v.array(v.array(finite))),
  }),
  v.check(
    ({ knots, polynomials }) => polynomials.every(({ length }) => length === knots.length + 1),
    "a piece is missing",
  ),
);
const variable = v.object({
  name: v.string(),
  value: expression,
  basis: v.optional(basis),
  allLevels: v.optional(v.literal(true)),
  marksMissing: v.optional(v.literal(true)),
});

const SCHEMA = v.object({
  format: v.literal(MODEL_FORMAT),
  version: v.picklist([1, MODEL_VERSION]),
  formula: v.optional(v.string()),
  target: v.string(),
  classes: levels,
  againstRest: v.boolean(),
  threshold: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
  features: v.pipe(v.array(feature), v.minLength(1)),
  terms: v.optional(v.array(v.pipe(v.array(variable), v.minLength(1)))),
  coefficients: v.array(v.array(finite)),
  intercepts: v.array(finite),
  cutpoints: v.optional(v.array(finite)),
  strata: v.optional(v.string()),
  status: v.picklist(["converged", "separated", "iteration-limit"]),
  offset: v.optional(expression),
  columns: v.picklist(["named", "positional", "libsvm"]),
  columnCount: v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(2))),
  missing: v.array(v.string()),
  notMissing: v.optional(v.array(v.string())),
  letterCase: v.optional(v.picklist(["keep", "ignore"])),
  covarianceRoot: v.optional(v.array(v.array(finite))),
});

const KIND: ModelKind = {
  format: MODEL_FORMAT,
  version: MODEL_VERSION,
  description: "a model of a table",
  remedy: "Give a file that thermologit fit `out` wrote. A model of images goes to thermologit segment.",
};

export function checkModelSize(bytes: number, file?: string): void {
  if (bytes <= MAXIMUM_MODEL_BYTES) return;
  const problem = `this is over ${MAXIMUM_MODEL_BYTES / 1e6} MB, more than a model file may be`;
  throw new InputError("model-too-large", { at: { file }, problem, remedy: "Check that this is the model." });
}

/** Reads a model file, and refuses one that is malformed, oversized or from a newer thermologit. */
export function parseTableModel(text: string, file?: string): TableModel {
  checkModelSize(text.length, file);
  const refuse = (problem: string) =>
    new InputError("bad-model", { at: { file }, problem, remedy: KIND.remedy });
  const result = v.safeParse(SCHEMA, readModelJson(text, KIND, file), { abortEarly: true });
  if (!result.success) {
    throw refuse(
      `the model is damaged at ${v.getDotPath(result.issues[0])} (${result.issues[0].message.slice(0, 120)})`,
    );
  }
  const fault = inconsistency(result.output);
  if (fault) throw refuse(`the model is damaged: ${fault}`);
  return result.output;
}

function inconsistency(model: TableModel): string | undefined {
  const { classes, features, terms, coefficients, intercepts, cutpoints, columns } = model;
  const rows = classes.length === 2 || cutpoints ? 1 : classes.length;
  const names = new Set(features.map(({ name }) => name));
  const width = widthOf(model);
  const hasOffset = model.offset !== undefined;
  const hasStrata = model.strata !== undefined;
  const hasBadFill = ({ levels, fill }: Feature) =>
    fill !== undefined && !(levels?.includes(fill) ?? typeof fill === "number");
  const faults = {
    "a term reads an unknown column": terms?.flatMap(columnsIn).some((name) => !names.has(name)),
    "what fills a feature's gaps is none of its values": features.some(hasBadFill),
    "its cut-points do not match its classes": cutpoints && cutpoints.length !== classes.length - 1,
    "its cut-points do not rise": cutpoints?.some((cut, k) => cut < cutpoints[k - 1]),
    "its coefficients do not match its classes": coefficients.length !== rows || intercepts.length !== rows,
    "its coefficients do not match its features": coefficients.some((row) => row.length !== width),
    "a feature occurs twice": names.size < features.length,
    "it has settings for two classes only":
      classes.length > 2 && ((hasOffset && !cutpoints) || hasStrata || model.againstRest),
    "it does not say how many columns its table had": columns === "positional" && !model.columnCount,
    "a feature's name is not a position":
      columns !== "named" && [...names].some((name) => !/^c\d+$/.test(name)),
    "LIBSVM has only numbers, used as they are":
      columns === "libsvm" && (hasOffset || terms || hasStrata || features.some(({ levels }) => levels)),
  };
  return Object.entries(faults).find(([, isFound]) => isFound)?.[0];
}

/** Counted, not encoded: a damaged file could ask for an interaction of any size. */
function widthOf(model: TableModel): number {
  const levelsOf = new Map<unknown, number | undefined>(
    model.features.map(({ name, levels }) => [name, levels?.length]),
  );
  const width = ({ value, basis, allLevels, marksMissing }: Variable) => {
    const levels = marksMissing ? undefined : levelsOf.get(value);
    return levels ? levels - (allLevels ? 0 : 1) : (basis?.polynomials.length ?? 1);
  };
  return sum(termsOf(model).map((term) => term.reduce((product, variable) => product * width(variable), 1)));
}
