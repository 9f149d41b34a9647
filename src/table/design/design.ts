import { counted, quote } from "../../core/wording.js";
import type { DenseMatrix, SparseMatrix } from "../../logistic/index.js";
import type { Encoding, Feature } from "../../score/model.js";
import { encodeTerms, joinBlocks, termsOf, type Values } from "../../score/terms.js";
import type { TableInput } from "../from-objects.js";
import type { SparsePairs, Table } from "../table.js";
import { noFeatures } from "./choose-features.js";
import { columnNames, learnEncoding, valuesOf } from "./encoding.js";
import { columnFinder, noSuchColumn } from "./find-columns.js";
import { pairFeatures, pairsToMatrix, toMatrix } from "./matrices.js";
import {
  checkedFinite,
  type DesignFacts,
  type ModelFrame,
  readModelFrame,
  type Sample,
} from "./model-frame.js";
import type { DesignOptions } from "./options.js";

/** A table's complete rows, as `fit` and `infer` take them. */
export interface Design extends DesignFacts, Encoding, Omit<Sample, "rows"> {
  readonly X: DenseMatrix | SparseMatrix;
  /** The names of the columns of `X`, such as `gpa` and `rank=2`. */
  readonly termNames: string[];
  /** The features that `X` was made from. Absent for LIBSVM. */
  readonly values?: Values;
  /** What was chosen or left out, in sentences for the user. */
  readonly notes: string[];
}

/** Chooses the target and the features, turns them into terms, and drops the incomplete rows. */
export function designMatrix(table: TableInput, options: DesignOptions = {}): Design {
  const frame = readModelFrame(table, options);
  return designOf(frame, frame.sample, options);
}

/** The design of some of a frame's rows, prepared from them alone. `zeros` makes room for a dense `X`. */
export function designOf(
  frame: ModelFrame,
  sample: Sample,
  options: DesignOptions,
  zeros?: (length: number) => Float64Array,
): Design {
  const { table } = frame;
  const encoding = table.pairs
    ? { features: choosePairFeatures(table, table.pairs, options) }
    : learnEncoding(frame, sample, options);
  const notes = [...frame.notes, ...describeEncoding(frame, encoding)];
  if (termsOf(encoding).length === 0) throw noFeatures(table, notes);
  const { rows, ...known } = sample;
  const common = { ...frame.facts, ...encoding, ...known, termNames: columnNames(encoding).flat(), notes };
  if (table.pairs) return { ...common, X: pairsToMatrix(table.pairs, encoding.features, rows) };
  const values = valuesOf(encoding, frame, rows);
  const blocks = encodeTerms(encoding, values);
  for (const [i, term] of (encoding.terms ?? []).entries()) {
    if (term.every(({ value }) => typeof value === "string")) continue;
    for (const slot of blocks[i].slots)
      checkedFinite(slot.values, term.map(({ name }) => name).join(":"), rows, table);
  }
  return { ...common, values, X: toMatrix(joinBlocks(blocks), rows.length, zeros) };
}

function describeEncoding(frame: ModelFrame, { features, terms = [] }: Encoding): string[] {
  const kept = new Set(features.map(({ name }) => name));
  const gapped = new Set(terms.flatMap(([{ value, marksMissing }]) => (marksMissing ? [value] : [])));
  return [
    ...frame.features.flatMap(({ name }) =>
      kept.has(name) ? [] : `Left out ${quote(name)}, which has only one level left.`,
    ),
    ...features.flatMap(({ name, pooled }) =>
      pooled ? `Pooled ${counted(pooled.length, "rare level")} of ${quote(name)}.` : [],
    ),
    ...features.flatMap(({ name, fill }) =>
      gapped.has(name) ? `Filled the gaps in ${quote(name)} with its median, ${fill}.` : [],
    ),
  ];
}

function choosePairFeatures(
  table: Table,
  pairs: SparsePairs,
  { features, exclude }: DesignOptions,
): Feature[] {
  const all = pairFeatures(pairs);
  if (!features && !exclude) return all;
  const find = columnFinder(all);
  const named = (name: string) => {
    const feature = find(name);
    if (!feature) throw noSuchColumn(table, name, all);
    return feature;
  };
  const listed = new Set(features?.map(named) ?? all);
  const excluded = new Set(exclude?.map(named));
  return all.filter((feature) => listed.has(feature) && !excluded.has(feature));
}
