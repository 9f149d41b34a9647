import { InputError } from "../core/input-error.js";
import type { Label } from "./model.js";

/** Numbers by value, also those written as text; then words, whatever their case, so "no" is before "Yes". */
export function compareLabels(a: Label, b: Label): number {
  const [x, y] = [numericValue(a), numericValue(b)];
  if (x !== y) return x < y ? -1 : 1;
  const [left, right] = [String(a), String(b)];
  return compareText(left.toLowerCase(), right.toLowerCase()) || compareText(left, right);
}

const compareText = (a: string, b: string) => (a < b ? -1 : Number(a > b));

function numericValue(label: Label): number {
  const value = label === "" ? Number.NaN : Number(label);
  return Number.isNaN(value) ? Number.POSITIVE_INFINITY : value;
}

/** The sorted classes, and the class number of each row, written into `codes` if that is given. */
export function encodeLabels<L extends Label>(
  y: ArrayLike<L>,
  codes: Int32Array = new Int32Array(y.length),
): { classes: L[]; codes: Int32Array } {
  const seen: L[] = [];
  const numbers = new Map<L, number>();
  const numberOf = (label: L, row: number): number => {
    const known = numbers.get(label);
    if (known !== undefined) return known;
    checkLabel(label, seen[0] ?? label, row);
    numbers.set(label, seen.length);
    return seen.push(label) - 1;
  };
  const ofByte = new Int32Array(256).fill(-1);
  for (let row = 0; row < y.length; row = encodeKnownBytes(y, row + 1, ofByte, codes)) {
    const label = y[row];
    codes[row] = numberOf(label, row);
    if (isByte(label)) ofByte[label & 255] = codes[row];
  }
  const classes = seen.toSorted(compareLabels);
  if (classes.some((label, k) => label !== seen[k])) {
    const ranks = new Map(classes.map((label, k) => [label, k]));
    renumber(
      codes.subarray(0, y.length),
      Int32Array.from(seen, (label) => ranks.get(label) ?? 0),
    );
  }
  return { classes, codes };
}

function isByte(label: Label): label is number {
  return typeof label === "number" && (label << 24) >> 24 === label;
}

/** Labels are mostly small integers, for which a table is ten times as fast as a map. Returns the first row that is not in it. */
function encodeKnownBytes(y: ArrayLike<Label>, from: number, ofByte: Int32Array, codes: Int32Array): number {
  const end = y.length;
  for (let row = from; row < end; row++) {
    const label = y[row];
    const code = isByte(label) ? ofByte[label & 255] : -1;
    if (code < 0) return row;
    codes[row] = code;
  }
  return end;
}

export function renumber(codes: Int32Array, numbers: Int32Array): void {
  for (let row = 0; row < codes.length; row++) codes[row] = numbers[codes[row]];
}

export function unknownLabel(y: ArrayLike<Label>, row: number, classes: readonly Label[], remedy: string) {
  const problem = `the label ${JSON.stringify(y[row])} is not among ${JSON.stringify(classes)}`;
  return new InputError("unknown-label", { at: { row: row + 1 }, problem, remedy });
}

function checkLabel(label: Label, first: Label, row: number): void {
  const isUsable = typeof label === "string" || typeof label === "boolean" || Number.isFinite(label);
  if (!isUsable) {
    throw new InputError("bad-label", {
      at: { row: row + 1 },
      problem: `the label is ${typeof label === "object" && label ? "an object or array" : `${label} (${typeof label})`}`,
      remedy: "Give each row one finite number, string or boolean, and leave out rows that have none.",
    });
  }
  if (typeof label !== typeof first) {
    throw new InputError("bad-label", {
      at: { row: row + 1 },
      problem: `the label ${JSON.stringify(label)} is a ${typeof label}, but the first one is a ${typeof first}`,
      remedy: "Convert all labels to one type.",
    });
  }
}

/** The rows of each key, or of each `keys[rows[i]]`, side by side: group g is `order` from `starts[g]` up to the next. */
export function groupRows(
  keys: ArrayLike<Label>,
  rows?: Int32Array,
): { order: Int32Array; starts: Int32Array } {
  const numbers = new Map<Label, number>();
  const groups = new Int32Array((rows ?? keys).length);
  const starts = new Int32Array(groups.length + 2);
  for (let i = 0; i < groups.length; i++) {
    const row = rows ? rows[i] : i;
    let group = numbers.get(keys[row]);
    if (group === undefined) {
      checkLabel(keys[row], keys[0], row);
      group = numbers.size;
      numbers.set(keys[row], group);
    }
    groups[i] = group;
    starts[group + 2]++;
  }
  for (let group = 0; group < numbers.size; group++) starts[group + 2] += starts[group + 1];
  const order = new Int32Array(groups.length);
  for (let i = 0; i < groups.length; i++) order[starts[groups[i] + 1]++] = i;
  return { order, starts: starts.subarray(0, numbers.size + 1) };
}
