import * as v from "valibot";
import { InputError } from "../../core/input-error.js";
import { type ModelKind, readModelJson } from "../../core/model-header.js";
import { termNames } from "../design/encode.js";
import { MODEL_FORMAT, MODEL_VERSION, type TableModel } from "./table-model.js";

/** Room for several million coefficients. */
const MAXIMUM_MODEL_BYTES = 200_000_000;

const finite = v.pipe(v.number(), v.finite());
const levels = v.pipe(
  v.array(v.union([finite, v.string()])),
  v.minLength(2),
  v.check((values) => new Set(values).size === values.length, "a value occurs twice"),
);

const SCHEMA = v.object({
  format: v.literal(MODEL_FORMAT),
  version: v.literal(MODEL_VERSION),
  target: v.string(),
  classes: levels,
  againstRest: v.boolean(),
  threshold: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
  features: v.pipe(v.array(v.object({ name: v.string(), levels: v.optional(levels) })), v.minLength(1)),
  coefficients: v.array(v.array(finite)),
  intercepts: v.array(finite),
  status: v.picklist(["converged", "separated", "iteration-limit"]),
  offset: v.optional(v.string()),
  columns: v.picklist(["named", "positional", "libsvm"]),
  columnCount: v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(2))),
  missing: v.array(v.string()),
  letterCase: v.optional(v.picklist(["keep", "ignore"])),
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
  const { classes, features, coefficients, intercepts, columns } = model;
  const rows = classes.length === 2 ? 1 : classes.length;
  const terms = termNames(features).length;
  if (coefficients.length !== rows || intercepts.length !== rows)
    return "its coefficients do not match its classes";
  if (coefficients.some((row) => row.length !== terms)) return "its coefficients do not match its features";
  if (new Set(features.map(({ name }) => name)).size < features.length) return "a feature occurs twice";
  if (classes.length > 2 && (model.offset !== undefined || model.againstRest))
    return "it has settings for two classes only";
  if (columns === "positional" && !model.columnCount) return "it does not say how many columns its table had";
  if (columns !== "named" && features.some(({ name }) => !/^c\d+$/.test(name)))
    return "a feature's name is not a position";
  if (columns === "libsvm" && (model.offset !== undefined || features.some(({ levels }) => levels)))
    return "LIBSVM has no categories or offsets";
  return undefined;
}
