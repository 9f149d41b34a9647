import { InputError } from "../../core/input-error.js";
import { counted, describeMissing, quote } from "../../core/wording.js";
import type { DenseMatrix, SparseMatrix } from "../../logistic/matrix.js";
import { type Column, pick, type Table } from "../table.js";
import { categoriesOf, keepRows } from "./categories.js";
import { kindOf } from "./column-kind.js";
import {
  completeRows,
  encodePairs,
  encodeVariables,
  type Feature,
  type MissingCount,
  pairFeatures,
  termNames,
  type Variable,
} from "./encode.js";
import { readFeature } from "./features.js";
import type { DesignOptions } from "./options.js";
import { assignRoles, choosePairFeatures } from "./roles.js";
import { numbersOf, type Survey, surveyColumn } from "./survey.js";
import { checkHoldsClasses, noteLoneClass, type Outcome, outcomeOf } from "./target.js";

/** A table's complete rows, as `fit` and `infer` take them. */
export interface Design extends Outcome {
  readonly X: DenseMatrix | SparseMatrix;
  /** The names of the columns of `X`, such as `gpa` and `rank=2`. */
  readonly termNames: string[];
  readonly features: Feature[];
  readonly target: string;
  readonly weights?: Float64Array;
  readonly offsets?: Float64Array;
  readonly offset?: string;
  readonly rowsDropped: number;
  /** The columns that made rows incomplete, the worst first. A row may count in several. */
  readonly missing: MissingCount[];
  /** What was chosen or left out, in sentences for the user. */
  readonly notes: string[];
}

/** Chooses the target and the features, turns categories into terms, and drops the incomplete rows. */
export function designMatrix(table: Table, options: DesignOptions = {}): Design {
  const notes: string[] = [];
  const surveys = new Map<Column, Survey>();
  const survey = (column: Column) => {
    const known = surveys.get(column) ?? surveyColumn(table, column, options.missing);
    surveys.set(column, known);
    return known;
  };
  const roles = assignRoles(table, options, survey, notes);
  const classes = readTarget(survey(roles.target), roles.categorical.has(roles.target), options, notes);
  const [weights, offset] = [roles.weights, roles.offset].map(
    (column) => column && { name: column.name, values: numbersOf(survey(column)) },
  );

  const read = roles.features.flatMap((column) => {
    const request = {
      listed: !!options.features,
      categorical: roles.categorical.has(column),
      letterCase: options.letterCase,
    };
    return readFeature(survey(column), request, notes) ?? [];
  });

  const needed = [{ name: roles.target.name, ...classes }, ...read, weights ?? [], offset ?? []].flat();
  const { rows: complete, missing } = completeRows(needed, table.rows);
  if (complete.length === 0) throw noCompleteRows(table, missing);
  const rows = weights ? rowsWithWeight(weights, complete, table, notes) : complete;
  const variables = read.flatMap((variable) => withUsedLevels(variable, rows, notes));
  const features = table.pairs
    ? choosePairFeatures(table, pairFeatures(table.pairs), options)
    : variables.map(({ name, levels }) => (levels ? { name, levels } : { name }));
  if (features.length === 0) throw noFeatures(table, notes);
  const outcome = outcomeOf(keepRows(classes, rows), rows, options.positive, survey(roles.target));
  if (!weights) noteLoneClass(outcome, pick(table.rowNumbers, rows), notes);
  return {
    ...outcome,
    X: table.pairs ? encodePairs(table.pairs, features, rows) : encodeVariables(variables, rows),
    termNames: termNames(features),
    features,
    target: roles.target.name,
    weights: weights && pick(weights.values, rows),
    offsets: offset && pick(offset.values, rows),
    offset: offset?.name,
    rowsDropped: table.rows - complete.length,
    missing,
    notes,
  };
}

function readTarget(survey: Survey, isDeclared: boolean, options: DesignOptions, notes: string[]) {
  if (!isDeclared) {
    // A word among 0s and 1s is a slip, not a third class.
    if (kindOf(survey) === "numbers" && survey.numberCount > 2 * survey.wordCount)
      numbersOf(survey, { couldBeCategories: true });
    if (options.positive === undefined) checkHoldsClasses(survey);
  }
  return categoriesOf(survey, options.letterCase, notes);
}

/** A row of weight 0 stands for no case, so it must bring no class or level of its own. */
function rowsWithWeight(
  { name, values }: Variable,
  rows: Int32Array,
  table: Table,
  notes: string[],
): Int32Array {
  const negative = rows.find((row) => values[row] < 0);
  const weighted = rows.filter((row) => values[row] > 0);
  if (negative !== undefined || weighted.length === 0) {
    throw new InputError("bad-weight", {
      at: { file: table.name, row: table.rowNumbers[negative ?? rows[0]], column: name },
      problem: negative === undefined ? "every weight is 0" : `the weight ${values[negative]} is negative`,
      remedy: "A weight is the number of cases that its row stands for.",
    });
  }
  if (weighted.length < rows.length)
    notes.push(`Left out ${counted(rows.length - weighted.length, "row")} of weight 0.`);
  return weighted;
}

function withUsedLevels(variable: Variable, rows: Int32Array, notes: string[]): Variable[] {
  const { name, levels, values } = variable;
  if (!levels) return [variable];
  const used = keepRows({ levels, values }, rows);
  if (used.levels.length > 1) return [{ name, ...used }];
  notes.push(`Left out ${quote(name)}, which is always ${quote(used.levels[0])}.`);
  return [];
}

function noCompleteRows(table: Table, missing: readonly MissingCount[]): InputError {
  return new InputError("no-complete-rows", {
    at: { file: table.name },
    problem: `every row has a missing value, in ${describeMissing(missing)}`,
    remedy: "Leave out the emptiest columns with `exclude`, or fill them in.",
  });
}

function noFeatures(table: Table, notes: readonly string[]): InputError {
  const advice =
    table.columns.length === 1
      ? "Only one column was found; pass `delimiter` if there are more."
      : "Check `features`, `exclude` and `categorical`.";
  return new InputError("no-features", {
    at: { file: table.name },
    problem: "no column is left to predict from",
    remedy: [...notes, advice].join(" "),
  });
}
