import { InputError } from "../../core/input-error.js";
import { quote, quoteList } from "../../core/wording.js";
import { fold } from "../../io/cells/spelling.js";
import type { Column, Table } from "../table.js";

const loosely = (name: string) => fold(name).replace(/[ _]+/g, "_");

/** Finds a column by its name as written or, if only one fits, whatever its case and spacing. */
export function columnFinder<C extends { readonly name: string }>(
  columns: readonly C[],
): (name: string) => C | undefined {
  const exact = new Map(columns.map((column) => [column.name, column]));
  const loose = new Map<string, C | undefined>();
  for (const column of columns)
    loose.set(loosely(column.name), loose.has(loosely(column.name)) ? undefined : column);
  return (name) => exact.get(name) ?? loose.get(loosely(name));
}

/** The columns with these names, in the order asked for. */
export function findColumns(table: Table, names: readonly string[] = []): Column[] {
  const find = columnFinder(table.columns);
  const found: Column[] = [];
  for (let i = 0; i < names.length; i++) {
    // A list typed as A,B arrives with a name such as "weight, kg" in two pieces.
    const joined = () => find(`${names[i]}, ${names[i + 1]}`) ?? find(`${names[i]},${names[i + 1]}`);
    const whole = find(names[i]);
    const column = whole ?? joined();
    if (!column) throw noSuchColumn(table, names[i], table.columns);
    if (!whole) i++;
    found.push(column);
  }
  return found;
}

export function noSuchColumn(
  table: Table,
  name: string,
  columns: readonly { readonly name: string }[],
): InputError {
  const names = quoteList(
    columns.map((column) => column.name),
    30,
  );
  const isHeaderless = !table.header && !table.pairs;
  return new InputError("no-such-column", {
    at: { file: table.name },
    problem: `there is no column ${quote(name)}`,
    remedy: isHeaderless
      ? `No header was found, so the columns are ${names}. If the first row does name them, pass \`header\`.`
      : `The columns are ${names}.`,
  });
}

export function findColumn(table: Table, name: string): Column {
  return findColumns(table, [name])[0];
}
