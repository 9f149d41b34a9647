// Which column is the target, which are features, and which give weights or an offset.
import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import type { Column, Table } from "../table.js";
import type { Feature } from "./encode.js";
import { columnFinder, findColumns, noSuchColumn } from "./find-columns.js";
import type { DesignOptions } from "./options.js";
import type { Survey } from "./survey.js";
import { guessTarget } from "./target.js";

interface Roles {
  readonly target: Column;
  readonly weights?: Column;
  readonly offset?: Column;
  readonly features: Column[];
  readonly categorical: ReadonlySet<Column>;
}

export function assignRoles(
  table: Table,
  options: DesignOptions,
  survey: (column: Column) => Survey,
  notes: string[],
): Roles {
  const one = (name?: string) => (name === undefined ? undefined : findColumns(table, [name])[0]);
  const [named, weights, offset] = [options.target, options.weights, options.offset].map(one);
  if (table.pairs) {
    if (weights || offset || options.categorical) {
      throw new InputError("bad-option", {
        at: { file: table.name },
        problem: "a LIBSVM file has no categories, weights or offsets",
        remedy: "Leave out `categorical`, `weights` and `offset`.",
      });
    }
    return { target: table.columns[0], features: [], categorical: new Set() };
  }
  const listed = options.features && new Set(findColumns(table, options.features));
  const excluded = new Set(findColumns(table, options.exclude));
  const free = table.columns.filter(
    (column) => !excluded.has(column) && column !== weights && column !== offset,
  );
  const target = named ?? guessTarget(table, free, survey);
  if (!named) notes.push(`The target is the last column, ${quote(target.name)}; \`target\` chooses another.`);
  const twice =
    [weights, offset].includes(target) || listed?.has(target)
      ? target
      : [weights, offset].find((column) => column && listed?.has(column));
  if (twice) {
    throw new InputError("bad-option", {
      at: { file: table.name, column: twice.name },
      problem: "the column is given two roles",
      remedy: "Name it in only one of `target`, `features`, `weights` and `offset`.",
    });
  }
  const features = free.filter((column) => column !== target && (listed?.has(column) ?? true));
  return { target, weights, offset, features, categorical: new Set(findColumns(table, options.categorical)) };
}

export function choosePairFeatures(
  table: Table,
  all: Feature[],
  { features, exclude }: DesignOptions,
): Feature[] {
  if (!features && !exclude) return all;
  const find = columnFinder(all);
  const named = (name: string) => {
    const feature = find(name);
    if (!feature) throw noSuchColumn(table, name, all);
    return feature;
  };
  const [listed, excluded] = [new Set(features?.map(named) ?? all), new Set(exclude?.map(named))];
  return all.filter((feature) => listed.has(feature) && !excluded.has(feature));
}
