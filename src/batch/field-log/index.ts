import { InputError } from "../../core/input-error.js";
import { counted, quote, shortList } from "../../core/wording.js";
import { type DecimalMark, parseNumber } from "../../io/cells/numbers.js";
import { fold } from "../../io/cells/spelling.js";
import { foldName, type InputFile } from "../inputs/input-names.js";
import { inputFinder } from "../labels/index.js";
import { fieldsFromNames, type NameFields } from "./name-pattern.js";
import { type Log, type LogRow, readLog } from "./read-log.js";
import { readSettings, type SettingCell, settingColumn } from "./settings.js";

export interface FieldLogOptions {
  /** The path of a table with a row for each image. */
  readonly metadata?: string;
  /** Takes facts from the images' paths, as in `{animal}/{day}_*`. */
  readonly namePattern?: string;
}

export interface LoggedInputs {
  /** The same inputs, each with its own `read` options and its `fields`. */
  readonly inputs: InputFile[];
  /** The names of the fields. */
  readonly columns: string[];
  /** The rows and images that did not match, as sentences. */
  readonly notes: string[];
}

const MOST_NAMED = 20;

/** Gives each input what a field log and a pattern of names say of it. */
export async function applyFieldLog(
  inputs: readonly InputFile[],
  { metadata, namePattern }: FieldLogOptions,
): Promise<LoggedInputs> {
  const notes: string[] = [];
  const listUnmatched = (rows: readonly unknown[], sentence: (count: string) => string) => {
    const files = inputs.filter((_, place) => !rows[place]).map(({ file }) => file);
    if (files.length > 0)
      notes.push(`${sentence(counted(files.length, "image"))}: ${shortList(files, MOST_NAMED)}.`);
  };
  const names = namePattern === undefined ? undefined : fieldsFromNames(inputs, namePattern);
  if (names) listUnmatched(names.rows, (images) => `The pattern does not fit the name of ${images}`);
  const log = metadata === undefined ? undefined : await readLog(metadata, names?.headings ?? []);
  const logRows = log ? matchRows(inputs, log, names, notes) : [];
  if (log) listUnmatched(logRows, (images) => `The field log has no row for ${images}`);

  const columns = columnsOf(names, log);
  const described = inputs.map((input, place): InputFile => {
    const fields: [string, string][] = [];
    const settings: SettingCell[] = [];
    for (const { heading, setting, inName, inLog } of columns) {
      const row = logRows[place];
      const named = names?.rows[place]?.[inName];
      const logged = log && named === undefined && row;
      const text = named ?? row?.cells[inLog] ?? "";
      const mark = logged ? log.mark : ".";
      const at = logged ? { file: log.path, row: row?.number, column: heading } : { file: input.path };
      if (setting) settings.push({ column: setting, text, mark, at });
      else fields.push([heading, withDecimalPoint(text, mark)]);
    }
    const read = readSettings(settings);
    return { ...input, fields: Object.fromEntries(fields), ...(Object.keys(read).length > 0 && { read }) };
  });
  return {
    inputs: described,
    columns: columns.filter(({ setting }) => !setting).map(({ heading }) => heading),
    notes,
  };
}

/** Each fact once, with its place among the pattern's and among the log's cells, or −1. */
function columnsOf(names: NameFields | undefined, log: Log | undefined) {
  const logged = (log?.headings ?? []).map((heading, column) => heading || `c${column + 1}`);
  const columns = (names?.headings ?? []).map((heading, inName) => ({ heading, inName, inLog: -1 }));
  for (const [inLog, heading] of logged.entries()) {
    const isBlank = !log?.headings[inLog] && !log?.rows.some(({ cells }) => cells[inLog]);
    if (inLog === log?.fileColumn || isBlank) continue;
    const option = settingColumn(heading)?.option;
    const same = columns.find(
      (column) =>
        fold(column.heading) === fold(heading) ||
        (option && settingColumn(column.heading)?.option === option),
    );
    if (!same) columns.push({ heading, inName: -1, inLog });
    else if (same.inLog < 0) same.inLog = inLog;
    else {
      throw new InputError("bad-field-log", {
        at: { file: log?.path },
        problem: `the columns ${quote(same.heading)} and ${quote(heading)} mean the same`,
        remedy: "Rename or remove one of them.",
      });
    }
  }
  return columns.map((column) => ({ ...column, setting: settingColumn(column.heading) }));
}

/** For each input, its row of the log, if it has one. */
function matchRows(inputs: readonly InputFile[], log: Log, names: NameFields | undefined, notes: string[]) {
  const ownersOf =
    log.fileColumn === undefined ? byNameFields(inputs, log, names) : byFile(inputs, log, log.fileColumn);
  const rowOf = new Map<InputFile, LogRow>();
  const unmatched: LogRow[] = [];
  for (const row of log.rows) {
    const owners = ownersOf(row);
    if (owners.length === 0) unmatched.push(row);
    for (const input of owners) {
      const earlier = rowOf.get(input) ?? row;
      rowOf.set(input, earlier);
      if (earlier.cells.every((cell, column) => cell === row.cells[column] || column === log.fileColumn))
        continue;
      throw new InputError("bad-field-log", {
        at: { file: log.path, row: row.number },
        problem: `this row and row ${earlier.number} are both for ${input.file}, and they differ`,
        remedy: "Remove or correct one of them.",
      });
    }
  }
  const describe = ({ number, cells }: LogRow) => `row ${number} (${quote(cells[log.fileColumn ?? 0])})`;
  if (rowOf.size === 0) {
    throw new InputError("bad-field-log", {
      at: { file: log.path },
      problem: unmatched[0]
        ? `no row names one of the images, not even ${describe(unmatched[0])}`
        : "it has no rows",
      remedy: `Name each image by its path below the input folder, such as ${inputs[0].file}.`,
    });
  }
  if (unmatched.length > 0) {
    const rows = counted(unmatched.length, "row");
    notes.push(
      `No image was found for ${rows} of the field log: ${shortList(unmatched, MOST_NAMED, describe)}.`,
    );
  }
  return inputs.map((input) => rowOf.get(input));
}

function byFile(
  inputs: readonly InputFile[],
  log: Log,
  column: number,
): (row: LogRow) => readonly InputFile[] {
  const find = inputFinder(inputs);
  return ({ number, cells }) => {
    const name = cells[column].replaceAll("\\", "/").replace(/^\.\//, "");
    let owners = find(name);
    // An absolute path may be from another machine, where other folders lay above the study.
    const parts = /^([a-z]:)?\//i.test(name) ? name.split("/") : [];
    while (owners.length === 0 && parts.shift() !== undefined) {
      const rest = parts.join("/");
      owners = find(rest).filter(({ file, stem }) => [file, stem].map(foldName).includes(foldName(rest)));
    }
    if (owners.length <= 1) return owners;
    throw new InputError("bad-field-log", {
      at: { file: log.path, row: number },
      problem: `${quote(name)} could be ${owners[0].file} or ${owners[1].file}`,
      remedy: "Write the image's whole path below the input folder.",
    });
  };
}

/** Matches a sheet of animals, say, by the columns that it shares with the name pattern. */
function byNameFields(
  inputs: readonly InputFile[],
  log: Log,
  names?: NameFields,
): (row: LogRow) => InputFile[] {
  const shared = columnsOf(names, log).filter(({ inName, inLog }) => inName >= 0 && inLog >= 0);
  // A spreadsheet turns the 007 of a file's name into 7.
  const keyOf = (cells: readonly string[]) =>
    cells.map((cell) => fold(cell).replace(/^0+(?=\d+$)/, "")).join("\n");
  const owners = new Map<string, InputFile[]>();
  for (const [place, cells] of names?.rows.entries() ?? []) {
    if (!cells) continue;
    const key = keyOf(shared.map(({ inName }) => cells[inName]));
    if (!owners.get(key)?.push(inputs[place])) owners.set(key, [inputs[place]]);
  }
  return ({ cells }) => owners.get(keyOf(shared.map(({ inLog }) => cells[inLog]))) ?? [];
}

/** The results have decimal points throughout. */
function withDecimalPoint(text: string, mark: DecimalMark): string {
  const value = mark === "," && text.includes(",") ? parseNumber(text, mark) : Number.NaN;
  return Number.isNaN(value) ? text : String(value);
}
