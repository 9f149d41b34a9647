import { InputError } from "../../core/input-error.js";
import { quote, quoteList } from "../../core/wording.js";
import type { Column, Table } from "../table.js";
import { type Categories, type Level, levelFinder } from "./categories.js";
import { distinctValues, hasFractions, kindOf } from "./column-kind.js";
import type { Survey } from "./survey.js";

/** More different numbers than this are a measurement, and more different words are names. */
const MOST_CLASSES = 100;
const MOST_CANDIDATE_CLASSES = 30;

export interface Outcome {
  /** With two classes, the reference and then the event; else all, sorted. */
  readonly classes: Level[];
  /** Each row's index in `classes`. */
  readonly y: Int32Array;
  /** Whether the first class stands for several of the table's. */
  readonly againstRest: boolean;
}

/** The last free column, if it has two values or is the only one of text. */
export function guessTarget(
  table: Table,
  free: readonly Column[],
  survey: (column: Column) => Survey,
): Column {
  const last = free.at(-1);
  const isText = (column: Column) => kindOf(survey(column)) === "categories";
  if (last && (distinctValues(survey(last), 3) === 2 || (isText(last) && free.filter(isText).length === 1)))
    return last;

  const candidates = free
    .map((column) => ({
      name: column.name,
      values: distinctValues(survey(column), MOST_CANDIDATE_CLASSES + 1),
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

/** Refuses a target that is a measurement or a name, before each of its values becomes a class. */
export function checkHoldsClasses(survey: Survey): void {
  const distinct = distinctValues(survey, MOST_CLASSES + 1);
  const isMeasured = distinct > 10 && hasFractions(survey);
  const isVaried = distinct > MOST_CLASSES || (distinct >= 10 && distinct > survey.table.rows / 2);
  if (!isMeasured && !isVaried) return;
  throw new InputError("too-many-classes", {
    at: { file: survey.table.name, column: survey.column.name },
    problem: `with ${distinct > MOST_CLASSES ? `over ${MOST_CLASSES}` : distinct} different values, this looks like measurements or names, not classes`,
    remedy:
      "Choose another `target`, or group the values first. If they are classes, name the column in `categorical` too.",
  });
}

export function outcomeOf(
  { levels, values }: Categories,
  rows: Int32Array,
  positive: Level | boolean | undefined,
  { table, column }: Survey,
): Outcome {
  const at = { file: table.name, column: column.name };
  if (levels.length < 2) {
    throw new InputError("one-class", {
      at,
      problem: `every ${rows.length < table.rows ? "complete " : ""}row has the class ${quote(levels[0])}`,
      remedy: "A model needs rows of at least two classes. Check `target`.",
    });
  }
  const y = rows.map((row) => values[row]);
  if (positive === undefined) return { classes: levels, y, againstRest: false };
  const event = levelFinder(levels)(String(positive));
  if (event < 0) {
    throw new InputError("no-such-class", {
      at,
      problem: `no row has the class ${JSON.stringify(positive)}`,
      remedy: `Give \`positive\` one of ${quoteList(levels)}.`,
    });
  }
  const againstRest = levels.length > 2;
  const reference = againstRest ? `not ${levels[event]}` : levels[1 - event];
  return { classes: [reference, levels[event]], y: y.map((index) => Number(index === event)), againstRest };
}

/** One slip of the keyboard turns a model of two classes into one of three. */
export function noteLoneClass({ classes, y }: Outcome, rowNumbers: Int32Array, notes: string[]): void {
  if (classes.length === 2) return;
  const lone = classes.findIndex((_, index) => y.indexOf(index) === y.lastIndexOf(index));
  if (lone < 0) return;
  notes.push(
    `Only row ${rowNumbers[y.indexOf(lone)]} has the class ${quote(classes[lone])}. Check its spelling.`,
  );
}
