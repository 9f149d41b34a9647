import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { seededRandom, standardNormal } from "../../src/core/random.js";
import { readTable } from "../../src/table/read/read-table.js";
import { cellAt } from "../../src/table/table.js";
import { csvOfColumns } from "../../src/table/write-columns.js";

test("every number that the kernel takes has the bits that Number gives it, and it takes nearly all", async () => {
  const random = seededRandom(1);
  const texts = Array.from({ length: 20_000 }, () => {
    const value = standardNormal(random) * 10 ** Math.floor(6 * random() - 1);
    // With 19 digits, the point halfway between two floats is missed by a thousandth of their distance.
    const ulp = 2 ** (Math.floor(Math.log2(Math.abs(value))) - 52);
    const halfway = (
      BigInt(Math.abs(value).toFixed(40).replace(".", "")) + BigInt((ulp / 2).toFixed(40).replace(".", ""))
    ).toString();
    const nearTie = `${halfway[0]}.${halfway.slice(1, 19)}e${halfway.length - 41}`;
    return [String(value), value.toFixed(6), value.toExponential(18), value.toPrecision(16), nearTie];
  }).flat();
  texts.push(
    "-0.0",
    "0.000",
    "9007199254740993.0",
    "9007199254740992.5",
    "1.0e22",
    "1.0e23",
    "0.1e-22",
    "4.9e-324",
    "18446744073709551617.0",
  );
  const [{ numbers }] = (await readTable(texts.join("\n"), { header: false })).columns;
  const taken = texts.flatMap((text, row) =>
    Number.isNaN(numbers[row]) ? [] : { text, value: numbers[row] },
  );
  expect(taken.filter(({ text, value }) => !Object.is(value, Number(text)))).toEqual([]);
  expect(taken.length / texts.length).toBeGreaterThan(0.99);
});

test("codes whose spelling matters stay text", async () => {
  const codes = ["007", "12E3", "1234567890123456789", "1.2.3", "1e", "-"];
  const [column] = (await readTable(codes.join("\n"), { header: false })).columns;
  expect(codes.map((_, row) => cellAt(column, row))).toEqual(codes);
});

test("whatever a CSV writer wrote comes back, by the kernel or by the parser", async () => {
  const word = fc.string({ unit: fc.constantFrom("a", "é", ",", ";", '"', " ", "\n", "7"), maxLength: 4 });
  const cell = fc.oneof(
    fc.integer(),
    word.map((text) => `x${text}x`),
    fc.constant(""),
  );
  const rows = fc.array(fc.tuple(fc.integer(), cell, cell), { minLength: 1, maxLength: 6 });
  const property = fc.asyncProperty(
    rows,
    fc.constantFrom(",", ";", "\t"),
    fc.boolean(),
    async (data, delimiter, quotes) => {
      const text = Papa.unparse([["a", "b", "c"], ...data], { delimiter, quotes });
      const { columns } = await readTable(text, { delimiter, header: true });
      expect(data.map((_, row) => columns.map((column) => cellAt(column, row)))).toEqual(data);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 300 });
});

test("rows keep their values and numbers across pieces, also once the parser has taken over", async () => {
  const wordOf = (row: number) => (row === 25_000 ? 'say "hi"' : `w${(row * 7) % 5003}`);
  const rows = Array.from({ length: 40_000 }, (_, row) => [row / 4, wordOf(row)]);
  const table = await readTable(Papa.unparse([["x", "word"], ...rows]));
  const wrong = rows.filter(
    (cells, row) =>
      table.rowNumbers[row] !== row + 2 || cells.some((cell, j) => cell !== cellAt(table.columns[j], row)),
  );
  expect([table.rows, wrong]).toEqual([40_000, []]);
});

test("columns are written back as they were read", async () => {
  const decimal = fc
    .tuple(fc.integer(), fc.nat(9))
    .map(([digits, places]) => (digits / 10 ** places).toFixed(places));
  const others = fc.constantFrom("", "é🌡", '"a,""b"""', "0.1234567890123456", "1e-7", "123456789012.5");
  const property = fc.asyncProperty(fc.array(fc.oneof(decimal, others), { minLength: 1 }), async (cells) => {
    const text = `x,y\n${cells.map((cell) => `0.5,${cell}\n`).join("")}`;
    const { columns } = await readTable(text, { delimiter: ",", header: true });
    expect(Buffer.concat([...csvOfColumns(columns)]).toString()).toBe(text);
  });
  await fc.assert(property, { seed: 4, numRuns: 200 });
});
