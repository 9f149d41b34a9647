import { columnsIn } from "../../score/expression.js";
import { type Column, cellAt, pick, positionsWhere } from "../table.js";
import { hasFractions, isHeadedAsIds } from "./column-kind.js";
import { keyReader, type ParsedColumn } from "./parse-column.js";
import type { Roles } from "./roles.js";

/** A column whose values repeat, and never with two outcomes. Its groups, not the rows, are then the sample. */
export interface RepeatedIds {
  readonly column: string;
  readonly groups: number;
}

/** Fewer groups than this may be kinds of a diagnosis, unless their heading or their digits show them to be ids. */
const FEWEST_GROUPS = { named: 4, unnamed: 10 };
/** Independent rows agree within every group less often than this. */
const CHANCE = 0.01;

/** Of nested ids, such as sessions within animals, the coarsest. `outcomes` has each row's class, or NaN. */
export function findRepeatedIds(
  { terms, listed, categorical, others }: Roles,
  keys: readonly string[],
  outcomes: Float64Array,
  parsed: (column: Column) => ParsedColumn,
): RepeatedIds | undefined {
  const rows = positionsWhere(outcomes.length, (row) => !Number.isNaN(outcomes[row]));
  const y = pick(outcomes, rows);
  const wanted = new Set(
    terms.flatMap(columnsIn).filter((name) => listed.has(name) || categorical.has(name)),
  );
  return others
    .filter(({ name }) => !wanted.has(name))
    .flatMap((column) => repeatsLikeAnId(parsed(column), rows, y, keys.includes(column.name)) ?? [])
    .sort((a, b) => a.groups - b.groups)[0];
}

/**
 * Whether a column repeats like an id while the outcome never varies within it. `y` has the class of each of `rows`.
 * A measurement that decides the outcome, as a birth weight decides "low", does that too. So numbers count only
 * under a heading of ids, or if the rows of each lie together.
 */
function repeatsLikeAnId(
  parsed: ParsedColumn,
  rows: Int32Array,
  y: ArrayLike<number>,
  isKey: boolean,
): RepeatedIds | undefined {
  const { column, wordCount, numberCount } = parsed;
  const areNumbers = numberCount >= wordCount;
  if (areNumbers && !isKey && hasFractions(parsed.plain)) return undefined;
  const isNamed = isKey || isHeadedAsIds(parsed);
  const keyAt = keyReader(parsed);
  const groups = new Map<unknown, { outcome: number; size: number }>();
  for (let i = 0; i < rows.length; i++) {
    const key = keyAt(rows[i]);
    const group = groups.get(key);
    if (key === undefined) continue;
    if (!group) groups.set(key, { outcome: y[i], size: 1 });
    else if (group.outcome !== y[i] || (areNumbers && !isNamed && key !== keyAt(rows[i - 1])))
      return undefined;
    else group.size++;
  }
  const isPlainlyIds = isNamed || hasDigits(column, rows[0]);
  const fewest = isPlainlyIds ? FEWEST_GROUPS.named : FEWEST_GROUPS.unnamed;
  const sizes = Array.from(groups.values(), ({ size }) => size);
  const inGroups = sizes.reduce((sum, size) => sum + (size > 1 ? size : 0), 0);
  if (groups.size < fewest || inGroups < (isNamed ? 0.2 : 0.9) * rows.length) return undefined;

  // n independent rows agree with the probability Σₖ pₖⁿ, where pₖ is the share of class k.
  const shares = new Map<number, number>();
  for (let i = 0; i < rows.length; i++) shares.set(y[i], (shares.get(y[i]) ?? 0) + 1 / rows.length);
  const agree = (size: number) => [...shares.values()].reduce((sum, share) => sum + share ** size, 0);
  const chance = sizes.reduce((product, size) => (size > 1 ? product * agree(size) : product), 1);
  // With one group to a class, the column is the outcome under another name.
  return chance < CHANCE && groups.size >= 2 * shares.size
    ? { column: column.name, groups: groups.size }
    : undefined;
}

function hasDigits(column: Column, row: number): boolean {
  const cell = cellAt(column, row);
  return typeof cell === "string" && /\p{L}.*\d/u.test(cell);
}
