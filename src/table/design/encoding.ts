// What is learned from the rows before the fit: which levels occur, medians, and knots.
import { InputError } from "../../core/input-error.js";
import { featureLevelFinder } from "../../score/cells.js";
import { columnsIn, evaluate } from "../../score/expression.js";
import { type Encoding, type Feature, type FormulaTerm, POOLED, type Variable } from "../../score/model.js";
import { termsOf, type Values } from "../../score/terms.js";
import { learnBasis, quantile } from "../formula/bases.js";
import type { TermRequest, VariableRequest } from "../formula/formula.js";
import { pick, positionsWhere } from "../table.js";
import type { FeatureColumn } from "./features.js";
import type { ModelFrame, Sample } from "./model-frame.js";
import type { DesignOptions } from "./options.js";

export const MISSING_LEVEL = "(missing)";

/** Learns from `sample` alone. But as in R, the knots of the whole sample also count the rows that were dropped. */
export function learnEncoding(frame: ModelFrame, sample: Sample, options: DesignOptions): Encoding {
  const features = frame.features.flatMap((column) =>
    column.levels ? learnLevels(column, sample, options) : learnFill(column, sample, options),
  );
  const named = new Map<unknown, Feature>(features.map((feature) => [feature.name, feature]));
  const columns = new Map(frame.features.map(({ name, values }) => [name, values]));
  const withBasis = ({ basis: request, ...variable }: VariableRequest): Variable => {
    if (!request) return variable;
    const all = evaluate(variable.value, (name) => columns.get(name) as Float64Array, frame.table.rows);
    const x = sample === frame.sample ? all : pick(all, sample.rows);
    const basis = learnBasis(request, sortedFinite(x));
    if (basis) return { ...variable, basis };
    throw new InputError("bad-formula", {
      at: { file: frame.table.name },
      problem: `${variable.name} has too few different values, or its knots are not all different`,
      remedy:
        "Ask for fewer degrees of freedom, or give knots inside the range, as in ns(age, knots = c(30, 50)).",
    });
  };
  const requests = frame.terms.filter((term) => columnsIn(term).every((name) => named.has(name)));
  const hasIntercept = frame.facts.intercept || !!sample.strata || !!options.ordinal;
  const allLevels = needAllLevels(requests, (variable) => !!named.get(variable.value)?.levels, hasIntercept);
  const terms: FormulaTerm[] = requests.map((term, i) =>
    term.map((variable, j) => ({
      ...withBasis(variable),
      ...(allLevels[i][j] && { allLevels: true as const }),
    })),
  );
  for (const { name, levels, values } of options.impute ? frame.features : []) {
    if (!levels && named.has(name) && sample.rows.some((row) => Number.isNaN(values[row])))
      terms.push([{ name: `${name}=${MISSING_LEVEL}`, value: name, marksMissing: true }]);
  }
  return options.formula === undefined && terms.length === features.length
    ? { features }
    : { features, terms };
}

function learnFill(
  { values, ...feature }: FeatureColumn,
  { rows }: Sample,
  { impute }: DesignOptions,
): Feature[] {
  if (!impute) return [feature];
  const present = sortedFinite(pick(values, rows));
  return present.length > 0 ? [{ ...feature, fill: quantile(present, 0.5) }] : [];
}

function sortedFinite(values: Float64Array): Float64Array {
  return pick(
    values,
    positionsWhere(values.length, (i) => Number.isFinite(values[i])),
  ).sort();
}

/** Nothing, if the sample has only one level. */
function learnLevels(
  column: FeatureColumn,
  sample: Sample,
  { impute, poolRare = 0 }: DesignOptions,
): Feature[] {
  const { name, levels: all = [], values } = column;
  const { rows, weights, trials } = sample;
  // Sampling weights do not count cases.
  const counts = weights?.every(Number.isInteger) ? weights : undefined;
  const cases = new Float64Array(all.length + 1);
  for (let i = 0; i < rows.length; i++)
    cases[Number.isNaN(values[rows[i]]) ? all.length : values[rows[i]]] +=
      (counts?.[i] ?? 1) * (trials?.[i] ?? 1);
  const hasGaps = cases[all.length] > 0;
  const pooled = all.filter((_, index) => cases[index] > 0 && cases[index] < poolRare);
  const common = all.filter((_, index) => cases[index] > 0 && cases[index] >= poolRare);
  const levels = [
    ...new Set([...common, ...(pooled.length > 0 ? [POOLED] : []), ...(hasGaps ? [MISSING_LEVEL] : [])]),
  ];
  if (levels.length < 2) return [];
  const commonest = all[cases.indexOf(cases.reduce((a, b) => Math.max(a, b)))];
  const fill = hasGaps ? MISSING_LEVEL : commonest;
  return [{ name, levels, ...(pooled.length > 0 && { pooled }), ...(impute && { fill }) }];
}

/**
 * R's rule. A category in a term goes without its reference level if the rest of the term is part of an earlier one,
 * which then stands for that level. For a main effect the intercept does; without one, the first category stands in.
 */
function needAllLevels(
  terms: readonly TermRequest[],
  isCategory: (variable: VariableRequest) => boolean,
  hasIntercept: boolean,
): boolean[][] {
  let hasConstant = hasIntercept;
  return terms.map((term, i) =>
    term.map((variable) => {
      if (!isCategory(variable)) return false;
      const rest = term.filter((other) => other !== variable);
      const isCovered =
        rest.length === 0 ||
        terms.some((earlier, j) => j < i && rest.every((other) => earlier.includes(other)));
      const standsIn = !hasConstant;
      hasConstant = true;
      return standsIn || !isCovered;
    }),
  );
}

/** Some rows of a frame, with its levels numbered as an encoding has them. A level that it lacks is NaN. */
export function valuesOf({ features }: Encoding, frame: ModelFrame, rows: Int32Array): Values {
  const known = new Map(frame.features.map((column) => [column.name, column]));
  const isWhole = rows === frame.sample.rows && rows.length === frame.table.rows;
  const columns = features.map((feature) => {
    const { levels = [], values: all } = known.get(feature.name) as FeatureColumn;
    const values = isWhole ? all : pick(all, rows);
    const indexes = levels.map(featureLevelFinder(feature, "keep"));
    const isSame = indexes.every((index, i) => index === i);
    return [
      feature.name,
      isSame ? values : values.map((i) => (indexes[i] >= 0 ? indexes[i] : Number.NaN)),
    ] as const;
  });
  return { rows: rows.length, columns: new Map(columns) };
}

/** For each term, the names of its columns, such as `gpa`, `rank=2` and `race=black:smoke`. */
export function columnNames(encoding: Encoding): string[][] {
  const levelsOf = new Map<unknown, Feature["levels"]>(
    encoding.features.map(({ name, levels }) => [name, levels]),
  );
  const namesOf = ({ name, value, basis, allLevels, marksMissing }: Variable) => {
    const levels = marksMissing ? undefined : levelsOf.get(value);
    if (levels) return levels.slice(allLevels ? 0 : 1).map((level) => `${name}=${level}`);
    return basis && basis.polynomials.length > 1 ? basis.polynomials.map((_, i) => name + (i + 1)) : [name];
  };
  return termsOf(encoding).map((term) =>
    term.map(namesOf).reduce((a, b) => b.flatMap((right) => a.map((left) => `${left}:${right}`))),
  );
}

/** Each term's name, and the positions of its columns in the design matrix. */
export function termGroups(encoding: Encoding): { name: string; columns: number[] }[] {
  const names = columnNames(encoding);
  let next = 0;
  return termsOf(encoding).map((term, i) => ({
    name: term.map(({ name }) => name).join(":"),
    columns: names[i].map(() => next++),
  }));
}
