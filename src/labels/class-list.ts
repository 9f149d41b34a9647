import { InputError } from "../core/input-error.js";
import { decodeText } from "../io/text.js";
import { greyPaint, type Paint } from "./class-colors.js";
import {
  BACKGROUND,
  type ClassNames,
  completeClassNames,
  meansBackground,
  meansUnlabelled,
  UNLABELLED,
} from "./label-map.js";

/** What `classes.txt` says. */
export interface ClassList {
  /** By class index, with gaps where a class is not named. */
  readonly names: (string | undefined)[];
  /** The class of each paint that the file ties to one. */
  readonly paints: Map<Paint, number>;
  /** Numbers that are no class of their own, and stand for the background or for `UNLABELLED`. */
  readonly aliases: Map<number, number>;
}

interface Line {
  readonly row: number;
  readonly number?: number;
  readonly name: string;
  readonly paint?: Paint;
}

/** Numbers up to this are class indexes. A higher one with few classes below it is a shade of grey. */
export const HIGHEST_LIKELY_INDEX = 31;

const NUMBER_FIRST = /^(\d+)(?:[:,;=]\s*|\s+[:,;=–-]\s+|[.)]\s+|\s+)(.+)$/s;
const NUMBER_LAST = /^(.+?)[\s:,;=]+(\d+)$/s;
const PAINT_LAST = /(?:^|(?<=[\s,;]))(#[\da-f]{6}|value=\d+)$/i;
const HEADING = /^(index|id|number|value|class)[\s,;]+(name|label|class)(_?name)?$/i;
const LONGEST_LINE = 1000;

/** Reads `classes.txt`: `index name` a line, in any order. Classes that it skips get default names. */
export function parseClassNames(contents: string | Uint8Array, file?: string): ClassNames {
  return completeClassNames(parseClassList(contents, file).names);
}

/** Writes `classes.txt`. With a legend's `paints`, it also records which colour is which class. */
export function formatClassNames(classes: ClassNames, paints: readonly (Paint | null)[] = []): string {
  const lines = classes.map((given, index) => {
    const name = given.replace(/[\r\n]+/g, " ");
    const plain = parseLine(`${index} ${name}`.trim(), 0);
    const text = plain.name === name ? name : `"${name}"`;
    return `${index} ${text}${paints[index] && paints[index] !== name ? ` ${paints[index]}` : ""}\n`;
  });
  return lines.join("");
}

export function parseClassList(contents: string | Uint8Array, file = "classes.txt"): ClassList {
  const all = numberLines(readLines(contents, file), file).sort((a, b) => a.number - b.number);
  const list: ClassList = { names: [], paints: new Map(), aliases: new Map() };
  // PASCAL VOC's word for 255 is "void". With any other number, that is a kind of defect.
  const isIgnored = ({ number, name }: Line) =>
    meansUnlabelled(name) || (number === 255 && /^void$/i.test(name));
  // Where 0 is unlabelled, as in ilastik, the background has another number.
  const isAlias = (line: Line) =>
    isIgnored(line) ||
    (line.number !== 0 && meansBackground(line.name) && all[0].number === 0 && isIgnored(all[0]));
  for (const line of all.filter(isAlias)) {
    list.aliases.set(line.number, isIgnored(line) ? UNLABELLED : 0);
    list.paints.set(line.paint ?? greyPaint(line.number), isIgnored(line) ? UNLABELLED : 0);
  }
  const lines = all.filter((line) => !isAlias(line));
  for (const [order, { row, number, name, paint }] of lines.entries()) {
    if (number === lines[order - 1]?.number) refuse(file, row, `class ${number} is named twice`);
    const isShade = number > HIGHEST_LIKELY_INDEX && number >= 2 * all.length;
    const index = isShade ? Math.max(list.names.length, 1) : number;
    if (index >= UNLABELLED) refuse(file, row, `class ${index} is past the last one, ${UNLABELLED - 1}`);
    if (list.names.includes(name)) refuse(file, row, `two classes are named ${JSON.stringify(name)}`);
    const tied = paint ?? (isShade ? greyPaint(number) : undefined);
    if (tied && list.paints.has(tied)) refuse(file, row, `two classes have the colour ${tied}`);
    if (tied) list.paints.set(tied, index);
    list.names[index] = index === 0 && meansBackground(name) ? BACKGROUND : name;
  }
  const misplaced = lines.find(({ name }) => name === BACKGROUND);
  if (misplaced && list.names[0] === undefined) refuse(file, misplaced.row, "the background is not class 0");
  return list;
}

function readLines(contents: string | Uint8Array, file: string): Line[] {
  const rows = decodeText(contents).split(/\r\n?|\n/);
  const lines = rows.flatMap((row, at) => {
    const text = row.trim();
    if (text.length > LONGEST_LINE) refuse(file, at + 1, `the line has over ${LONGEST_LINE} characters`);
    return text === "" || text.startsWith("#") || HEADING.test(text) ? [] : [{ text, row: at + 1 }];
  });
  const turned = lines.map(({ text }) => (NUMBER_FIRST.test(text) ? null : NUMBER_LAST.exec(text)));
  return lines.map(({ text, row }, i) =>
    parseLine(turned.every(Boolean) ? `${turned[i]?.[2]} ${turned[i]?.[1]}` : text, row),
  );
}

function parseLine(text: string, row: number): Line {
  const [, number, rest = text] = NUMBER_FIRST.exec(text) ?? [];
  const paint = PAINT_LAST.exec(rest)?.[1];
  const name = paint ? rest.slice(0, -paint.length).replace(/[\s,;]+$/, "") || paint : rest;
  return {
    row,
    number: number === undefined ? undefined : Number(number),
    name: name.replace(/^"(.*)"$/s, "$1"),
    paint: paint?.toLowerCase(),
  };
}

/** A list of bare names is numbered only if it is plain where the counting starts. */
function numberLines(lines: readonly Line[], file: string): (Line & { number: number })[] {
  if (lines.every(({ number, name }) => number === undefined && !/^-?\d+\b/.test(name))) {
    const named = lines.filter(({ name }) => !meansUnlabelled(name));
    const first = named.length > 0 && meansBackground(named[0].name) ? 0 : 1;
    if (first === 0 || named.length <= 1) return named.map((line, i) => ({ ...line, number: first + i }));
    refuse(file, named[0].row, "the names have no numbers, so the first could be class 0 or class 1");
  }
  return lines.map(({ number, ...line }) =>
    number === undefined
      ? refuse(file, line.row, `${JSON.stringify(line.name)} is not a class number and a name`)
      : { ...line, number },
  );
}

function refuse(file: string, row: number, problem: string): never {
  throw new InputError("bad-class-names", {
    at: { file, row },
    problem,
    remedy: 'Write one class a line, each with a number and a name of its own, such as "1 udder".',
  });
}
