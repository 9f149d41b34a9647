import { InputError } from "../../core/input-error.js";
import { quote, quoteList } from "../../core/wording.js";
import { levelFinder } from "../../score/cells.js";
import type { Level } from "../../score/model.js";
import { type Column, pick, type Table } from "../table.js";
import { type Categories, categoriesOf, checkNoSynonyms, keepRows, withReference } from "./categories.js";
import { distinctValues, hasFractions, kindOf } from "./column-kind.js";
import { type FeatureColumn, measurementsOf, rangeOf } from "./features.js";
import type { DesignOptions } from "./options.js";
import { numbersOf, type ParsedColumn } from "./parse-column.js";

/** More different numbers than this are a measurement, and more different words are names. */
const MOST_CLASSES = 100;
const MOST_CANDIDATE_CLASSES = 30;

export interface Outcome {
  /** With two classes, the reference and then the event; else all, with the reference or the lowest first. */
  readonly classes: Level[];
  /** Each row's index in `classes`; with `trials`, its number of successes. */
  readonly y: Int32Array | Float64Array;
  readonly trials?: Float64Array;
  readonly weights?: Float64Array;
  /** Whether the first class stands for several of the table's. */
  readonly againstRest: boolean;
}

/** The last free column, if it has two values or is the only one of text. */
export function guessTarget(
  table: Table,
  free: readonly Column[],
  parsed: (column: Column) => ParsedColumn,
): Column {
  const last = free.at(-1);
  const isText = (column: Column) => kindOf(parsed(column)) === "categories";
  if (last && (distinctValues(parsed(last), 3) === 2 || (isText(last) && free.filter(isText).length === 1)))
    return last;

  const candidates = free
    .map((column) => ({
      name: column.name,
      values: distinctValues(parsed(column), MOST_CANDIDATE_CLASSES + 1),
    }))
    .filter(({ values }) => values >= 2 && values <= MOST_CANDIDATE_CLASSES)
    .sort((a, b) => a.values - b.values);
  const listed = candidates.slice(0, 12).map(({ name, values }) => `${quote(name)} (${values} values)`);
  throw new InputError("no-target", {
    at: { file: table.name },
    problem: "it is not clear which column holds the classes to predict",
    remedy: candidates.length
      ? `Name it with \`target\`. Candidates: ${listed.join(", ")}${candidates.length > listed.length ? " and others" : ""}.`
      : `Name it with \`target\`. The columns are ${quoteList(table.columns.map(({ name }) => name))}.`,
  });
}

interface TargetRoles {
  readonly trials?: Column;
  readonly weights?: Column;
  readonly categorical: ReadonlyMap<string, Level | undefined>;
}

/** The target's classes; or, without `levels`, its counts or shares of successes. */
export function readTarget(
  parsed: ParsedColumn,
  roles: TargetRoles,
  options: DesignOptions,
  notes: string[],
): FeatureColumn {
  const { name } = parsed.column;
  if (roles.trials) return { name, values: numbersOf(parsed) };
  const reference = roles.categorical.get(name);
  const declared = roles.categorical.has(name) && reference === undefined;
  const areClassesNamed = options.positive !== undefined || options.ordinal !== undefined;
  // A word among 0s and 1s is a slip, not a third class.
  if (!declared && kindOf(parsed) === "numbers" && parsed.numberCount > 2 * parsed.wordCount) {
    const values = measurementsOf(parsed, options);
    if (!areClassesNamed && areShares(values) && distinctValues(parsed, 3) > 2) {
      if (roles.weights) return { name, values };
      throw new InputError("shares-without-trials", {
        at: { file: parsed.table.name, column: name },
        problem: "these look like shares of successes, not classes",
        remedy:
          "Name the column of trials with `trials`. If they are classes, name this column in `categorical`.",
      });
    }
  }
  if (!declared && !areClassesNamed) checkHoldsClasses(parsed);
  const categories = categoriesOf(parsed, { letterCase: options.letterCase, declared }, notes);
  if (!declared) checkNoSynonyms(parsed, categories.levels, true);
  return { name, ...withReference(categories, reference, parsed) };
}

function areShares(values: Float64Array): boolean {
  const [low, high] = rangeOf(values);
  return low >= 0 && high <= 1 && hasFractions(values);
}

/** Refuses a target that is a measurement or a name, before each of its values becomes a class. */
function checkHoldsClasses(parsed: ParsedColumn): void {
  const distinct = distinctValues(parsed, MOST_CLASSES + 1);
  const isMeasured = distinct > 10 && hasFractions(parsed.plain);
  const isVaried = distinct > MOST_CLASSES || (distinct >= 10 && distinct > parsed.table.rows / 2);
  if (!isMeasured && !isVaried) return;
  throw new InputError("too-many-classes", {
    at: { file: parsed.table.name, column: parsed.column.name },
    problem: `with ${distinct > MOST_CLASSES ? `over ${MOST_CLASSES}` : distinct} different values, this looks like measurements or names, not classes`,
    remedy:
      "Choose another `target`. If it counts successes, name the `trials`. If these are classes, name the column in `categorical` too.",
  });
}

/** The outcome of some rows, whose `trials` and `weights` are given. */
export function outcomeOf(
  { levels, values }: FeatureColumn,
  rows: Int32Array,
  counts: Pick<Outcome, "trials" | "weights">,
  parsed: ParsedColumn,
  { positive, ordinal }: DesignOptions,
  notes: string[],
): Outcome {
  if (!levels) return successesOf(pick(values, rows), rows, counts, parsed);
  const { table, column } = parsed;
  const at = { file: table.name, column: column.name };
  const present = keepRows({ levels, values }, rows);
  const { levels: classes, values: indexes } = ordinal ? inOrder(present, ordinal, parsed) : present;
  if (classes.length < 2) {
    throw new InputError("one-class", {
      at,
      problem: `every ${rows.length < table.rows ? "complete " : ""}row has the class ${quote(classes[0])}`,
      remedy: "A model needs rows of at least two classes. Check `target`.",
    });
  }
  const y = rows.map((row) => indexes[row]);
  if (positive === undefined) {
    // One slip of the keyboard turns a model of two classes into one of three.
    const lone =
      classes.length > 2 && !counts.weights
        ? classes.findIndex((_, k) => y.indexOf(k) === y.lastIndexOf(k))
        : -1;
    if (lone >= 0)
      notes.push(
        `Only row ${table.rowNumbers[rows[y.indexOf(lone)]]} has the class ${quote(classes[lone])}. Check its spelling.`,
      );
    return { ...counts, classes, y, againstRest: false };
  }
  const event = levelFinder(classes)(String(positive));
  if (event < 0) {
    throw new InputError("no-such-class", {
      at,
      problem: `no row has the class ${JSON.stringify(positive)}`,
      remedy: `Give \`positive\` one of ${quoteList(classes)}.`,
    });
  }
  const againstRest = classes.length > 2;
  const reference = againstRest ? `not ${classes[event]}` : classes[1 - event];
  return {
    ...counts,
    classes: [reference, classes[event]],
    y: y.map((index) => Number(index === event)),
    againstRest,
  };
}

function inOrder(
  { levels, values }: Categories,
  order: readonly Level[] | true,
  { table, column }: ParsedColumn,
): Categories {
  const listed =
    order === true ? levels.filter((level) => typeof level === "number").sort((a, b) => a - b) : order;
  const ranks = levels.map(levelFinder(listed));
  if (ranks.includes(-1)) {
    throw new InputError("no-such-class", {
      at: { file: table.name, column: column.name },
      problem: `the class ${quote(levels[ranks.indexOf(-1)])} has no place in the order`,
      remedy: `Give \`ordinal\` all of ${quoteList(levels)}, from low to high.`,
    });
  }
  const sorted = ranks.toSorted((a, b) => a - b);
  const places = ranks.map((rank) => sorted.indexOf(rank));
  return {
    levels: sorted.map((rank) => levels[ranks.indexOf(rank)]),
    values: values.map((index) => places[index]),
  };
}

/** As in R, the weights of shares are their trials. */
function successesOf(
  given: Float64Array,
  rows: Int32Array,
  counts: Pick<Outcome, "trials" | "weights">,
  { table, column }: ParsedColumn,
): Outcome {
  const trials = (counts.trials ?? counts.weights) as Float64Array;
  // A share that was rounded to two decimals still names its count exactly, unless the trials are many.
  const count = (share: number, n: number) =>
    Math.abs(share * n - Math.round(share * n)) <= 0.005 * n + 1e-9 ? Math.round(share * n) : share * n;
  const y = areShares(given) ? given.map((share, i) => count(share, trials[i])) : given;
  const bad = y.findIndex((successes, i) => successes < 0 || successes > trials[i]);
  if (bad >= 0) {
    throw new InputError("bad-successes", {
      at: { file: table.name, row: table.rowNumbers[rows[bad]], column: column.name },
      problem: `there cannot be ${y[bad]} successes in ${trials[bad]} trials`,
      remedy: "The trials are the successes and the failures together.",
    });
  }
  return { classes: [0, 1], againstRest: false, y, trials, weights: counts.trials && counts.weights };
}
