import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import { firstLines } from "../../io/cells/delimited.js";
import { parseNumber } from "../../io/cells/numbers.js";
import type { Table } from "../table.js";

const contentOf = (line: string) => line.replace(/#.*/s, "").trim();

/** Whether most of the first lines go on as `label index:value …`. A column of times (`1 09:30`) does not. */
export function isLibsvm(text: string): boolean {
  const lines = firstLines(text)
    .split("\n")
    .map(contentOf)
    .filter((line) => /\s/.test(line));
  const paired = lines.filter((line) => /^[^\s:;]+\s+(qid:\d+\s+)?\d+:[-+.\de]+(\s+\d+:|$)/i.test(line));
  return paired.length > lines.length / 2 && !paired.every((line) => /^\S+\s+\d\d?:[0-5]\d$/.test(line));
}

/** Reads LIBSVM's (and SVMlight's) sparse format: a numeric label, then `index:value` for what is not zero. */
export function readLibsvm(text: string, name: string | undefined): Table {
  const [labels, rowNumbers, data, indices]: number[][] = [[], [], [], []];
  const indptr = [0];
  text.split("\n").forEach((line, lineIndex) => {
    const [label, ...pairs] = contentOf(line).split(/\s+/);
    if (label === "") return;
    const refuse = (problem: string) =>
      new InputError("bad-libsvm", {
        at: { file: name, row: lineIndex + 1 },
        problem,
        remedy: "A LIBSVM row is a number, then index:value pairs with each index once: +1 3:0.5 7:1",
      });
    if (!Number.isFinite(parseNumber(label))) throw refuse(`the label ${quote(label)} is not a number`);
    const start = indices.length;
    let isAscending = true;
    for (const pair of pairs) {
      if (pair.startsWith("qid:")) continue;
      const colon = pair.indexOf(":");
      const value = parseNumber(pair.slice(colon + 1));
      if (!/^\d{1,9}:/.test(pair) || !Number.isFinite(value))
        throw refuse(`${quote(pair)} is not index:value`);
      const index = Number.parseInt(pair, 10);
      if (indices.length > start && index <= indices[indices.length - 1]) isAscending = false;
      indices.push(index);
      data.push(value);
    }
    if (!isAscending && !sortPairs(indices, data, start)) throw refuse("an index occurs twice");
    labels.push(parseNumber(label));
    rowNumbers.push(lineIndex + 1);
    indptr.push(indices.length);
  });
  return {
    name,
    rows: labels.length,
    rowNumbers: new Int32Array(rowNumbers),
    columns: [{ name: "label", numbers: new Float64Array(labels), texts: [] }],
    pairs: { data: new Float64Array(data), indices: new Int32Array(indices), indptr: new Int32Array(indptr) },
    header: false,
    notes: [],
  };
}

/** Sorts the pairs from `start` on by index. False if two have the same. */
function sortPairs(indices: number[], data: number[], start: number): boolean {
  const pairs = indices.slice(start).map((index, i) => ({ index, value: data[start + i] }));
  pairs.sort((a, b) => a.index - b.index);
  pairs.forEach(({ index, value }, i) => {
    indices[start + i] = index;
    data[start + i] = value;
  });
  return pairs.every(({ index }, i) => i === 0 || index > pairs[i - 1].index);
}
