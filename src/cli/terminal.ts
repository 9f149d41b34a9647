import type { Command, Option } from "commander";
import { shortList } from "../core/wording.js";

/** The library's options whose flag has another name. */
const FLAG_NAMES: Readonly<Record<string, string>> = { letterCase: "case", palette: "picturePalette" };

let flags: readonly Option[] = [];

/** Tells `inFlags` which options the commands have. */
export function registerFlags(program: Command): void {
  flags = program.commands.flatMap(({ options }) => options);
}

/** The library names its options in backticks. "Set `unit: celsius`" becomes "Set --unit celsius". */
export function inFlags(message: string): string {
  return message.replace(/`(\w+)(?:: ([^`]+))?`/g, (whole, name: string, value = "true") => {
    const attribute = Object.hasOwn(FLAG_NAMES, name) ? FLAG_NAMES[name] : name;
    const candidates = flags.filter((flag) => flag.attributeName() === attribute);
    const flag = candidates.find(({ negate }) => negate === (value === "false")) ?? candidates[0];
    if (!flag?.long) return whole;
    if (value === "true" || value === "false") return flag.long;
    return `${flag.long}${value.startsWith("-") ? "=" : " "}${value.replace(/^"([\w.-]+)"$/, "$1")}`;
  });
}

/** Spells out control characters, so that a user's text can neither move a terminal's cursor nor recolour it. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Writes a warning or a note, which may have several lines, to standard error. */
export function warn(message: string): void {
  console.error(inFlags(message).split("\n").map(printable).join("\n"));
}

export const NAMES_SHOWN = 3;

/** "a, b, c and 9 more". Of a `total`, only the first names need be given. */
export function someOf(names: readonly string[], total = names.length): string {
  return shortList(names, NAMES_SHOWN, String, total);
}

/** Lays out rows in columns: the first `textColumns` flush left, the others (numbers) flush right. */
export function formatColumns(rows: readonly (readonly string[])[], textColumns = 1): string {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const pad = (cell: string, column: number) =>
    column < textColumns ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
