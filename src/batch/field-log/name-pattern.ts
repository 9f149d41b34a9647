import { sep } from "node:path";
import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import { type InputFile, withoutExtension } from "../inputs/input-names.js";

const WILDCARDS: Readonly<Record<string, string>> = {
  "**/": "(?:.*/)?",
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
};

export interface NameFields {
  readonly headings: string[];
  /** For each input, a cell for each heading. Absent if its name does not fit. */
  readonly rows: (string[] | undefined)[];
}

/** Reads facts from the ends of the inputs' paths. `{animal}/{day}_*` finds `cow7` and `3` in `farm/cow7/3_left.jpg`. */
export function fieldsFromNames(inputs: readonly InputFile[], pattern: string): NameFields {
  const headings: string[] = [];
  const source = pattern
    .normalize()
    .replaceAll("\\", "/")
    .replace(/\{([^{}]+)\}|\*\*\/?|[^\w]/g, (piece, heading?: string) => {
      if (heading === undefined) return WILDCARDS[piece] ?? `\\${piece}`;
      headings.push(heading.trim());
      return "([^/]+?)";
    });
  const refusal = (problem: string) =>
    new InputError("bad-option", {
      problem: `the pattern ${quote(pattern)} ${problem}`,
      remedy: 'Put each fact in braces, once, and * for the rest. "{animal}/{day}_*" fits cow7/3_left.jpg.',
    });
  if (headings.length === 0) throw refusal("names no fact");
  if (new Set(headings).size < headings.length) throw refusal("names a fact twice");
  const expression = new RegExp(`(?:^|/)${source}$`, "i");
  const cellsOf = (name: string) =>
    (expression.exec(withoutExtension(name.normalize())) ?? expression.exec(name.normalize()))?.slice(1);

  // A shell turns `study/*` into the animals' folders, whose names are then no part of `file`.
  for (const nameOf of [({ file }: InputFile) => file, ({ path }: InputFile) => path.replaceAll(sep, "/")]) {
    const rows = inputs.map((input) => cellsOf(nameOf(input)));
    if (rows.some(Boolean)) return { headings, rows };
  }
  throw refusal(`fits no image's name, such as ${inputs[0].file}`);
}
