// Which column is the target, which are features, and which give weights, trials, sets or an offset.
import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import { columnsOf, type Expression, evaluate } from "../../score/expression.js";
import type { Level } from "../../score/model.js";
import { type Formula, parseFormula, type TermRequest } from "../formula/formula.js";
import type { Column, Table } from "../table.js";
import { measurementsOf } from "./features.js";
import { columnFinder, findColumns, noSuchColumn } from "./find-columns.js";
import type { DesignOptions } from "./options.js";
import type { ParsedColumn } from "./parse-column.js";
import { guessTarget } from "./target.js";

export interface Roles {
  readonly target: Column;
  readonly weights?: Column;
  readonly trials?: Column;
  readonly strata?: Column;
  readonly cluster?: Column;
  readonly offset?: Expression;
  /** Columns are named in them as the table spells them. */
  readonly terms: TermRequest[];
  readonly intercept: boolean;
  /** The features that were asked for by name. */
  readonly listed: ReadonlySet<string>;
  /** The columns that are categories whatever they hold, each with the reference level that was asked for. */
  readonly categorical: ReadonlyMap<string, Level | undefined>;
  /** The columns that have no role but, perhaps, that of a feature. */
  readonly others: Column[];
}

const COLUMN_ROLES = ["trials", "offset", "strata", "cluster"] as const;
const OF_COLUMNS = ["formula", "categorical", "reference", "weights", ...COLUMN_ROLES] as const;

/** `keys` are the columns that a second table was joined by. */
export function assignRoles(
  table: Table,
  keys: readonly string[],
  options: DesignOptions,
  parsed: (column: Column) => ParsedColumn,
  notes: string[],
): Roles {
  if (table.pairs) return pairRoles(table, options);
  const find = columnFinder(table.columns);
  const column = (name: string) => find(name) ?? raise(noSuchColumn(table, name, table.columns));
  const optional = (name?: string) => (name === undefined ? undefined : column(name));
  const names = (list?: readonly string[]) => findColumns(table, list).map(({ name }) => name);
  const computed = (name: string, value: Expression): Column => {
    if (typeof value === "string") return column(value);
    const numbers = evaluate(value, (source) => measurementsOf(parsed(column(source)), options), table.rows);
    const codes = Int32Array.from(numbers, (cell) => Number(Number.isNaN(cell)));
    return { name, numbers, codes, texts: [""] };
  };

  const formula =
    options.formula === undefined ? undefined : parseFormula(options.formula, (name) => column(name).name);
  checkSaidOnce(formula, options);
  const response = formula?.response;
  const weights = optional(options.weights);
  const strata = optional(options.strata ?? formula?.strata);
  const cluster = optional(options.cluster ?? formula?.cluster);
  const offset = optional(options.offset)?.name ?? formula?.offset;
  const trials =
    response && formula.failures !== undefined
      ? computed("trials", ["+", response.value, formula.failures])
      : optional(options.trials);
  const exclusive = [
    weights?.name,
    trials?.name,
    strata?.name,
    typeof offset === "string" ? offset : undefined,
  ];
  const taken = new Set([
    ...exclusive,
    cluster?.name,
    ...[response?.value, formula?.failures, offset].flatMap(columnsOf),
  ]);
  const excluded = new Set([...names(options.exclude), ...keys]);
  const free = table.columns.filter(({ name }) => !taken.has(name) && !excluded.has(name));

  const named = response ? computed(response.name, response.value) : optional(options.target);
  const target = named ?? guessTarget(table, free, parsed);
  if (!named) notes.push(`The target is the last column, ${quote(target.name)}; \`target\` chooses another.`);
  const listed = formula?.named ?? new Set(names(options.features));
  const unwanted = new Set(names(options.exclude));
  const chosen = options.features
    ? table.columns.filter(({ name }) => listed.has(name) && !unwanted.has(name))
    : free;
  const features = chosen
    .filter((candidate) => options.features || candidate !== target)
    .map(({ name }) => name);
  const terms = formula?.terms(features) ?? features.map((name) => [{ name, value: name }]);

  const alone = new Set(terms.flatMap((term) => (term.length === 1 ? [term[0].value] : [])));
  const sole = [target.name, ...exclusive].filter((name) => name !== undefined);
  const twice = sole.find((name, i) => sole.indexOf(name) < i || alone.has(name));
  if (twice !== undefined) {
    throw new InputError("bad-option", {
      at: { file: table.name, column: twice },
      problem: "the column is given two roles",
      remedy: "Name it as only one of the target, a feature, `weights`, `trials`, `strata` and `offset`.",
    });
  }
  const categorical = new Map<string, Level | undefined>([
    ...names(options.categorical).map((name) => [name, undefined] as const),
    ...(formula?.factors ?? []),
    ...Object.entries(options.reference ?? {}).map(
      ([name, level]) => [column(name).name, String(level)] as const,
    ),
  ]);
  const others = table.columns.filter((candidate) => candidate !== target && !taken.has(candidate.name));
  const intercept = formula?.intercept ?? true;
  return { target, weights, trials, strata, cluster, offset, terms, intercept, listed, categorical, others };
}

function raise(error: Error): never {
  throw error;
}

function checkSaidOnce(formula: Formula | undefined, options: DesignOptions): void {
  const inFormula = { ...formula, trials: formula?.failures };
  const twice = COLUMN_ROLES.find((name) => options[name] !== undefined && inFormula[name] !== undefined);
  if (!twice) return;
  throw new InputError("bad-option", {
    problem: `\`${twice}\` is in the formula too`,
    remedy: "Give it once.",
  });
}

function pairRoles(table: Table, options: DesignOptions): Roles {
  const given = OF_COLUMNS.find((name) => options[name] !== undefined);
  if (given) {
    throw new InputError("bad-option", {
      at: { file: table.name },
      problem: "a LIBSVM file has only a label and numbers",
      remedy: `Leave out \`${given}\`.`,
    });
  }
  const [target] = findColumns(table, [options.target ?? table.columns[0].name]);
  return { target, terms: [], intercept: true, listed: new Set(), categorical: new Map(), others: [] };
}
