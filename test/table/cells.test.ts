import { gzipSync } from "node:zlib";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { guessDecimalMark } from "../../src/io/cells/numbers.js";
import { formatCsv, formatXlsx, parseNumber, readCells } from "../../src/table/index.js";

test.each([
  ["-1.5e3", ".", -1500],
  ["1,234.5", ".", 1234.5],
  ["12,34,567", ".", 1234567],
  ["1.234,5", ",", 1234.5],
  ["1\u202f234,5", ",", 1234.5],
  [" −21,5 ", ",", -21.5],
  ["21,5", ".", NaN],
  ["21.5", ",", NaN],
  ["", ".", NaN],
  ["0x10", ".", NaN],
])("%j with the decimal mark %j is %d", (text, mark, value) => {
  expect(parseNumber(text, mark)).toBe(value);
});

test("only a cell that is a number with one mark alone proves that mark", () => {
  expect(guessDecimalMark(["1,234", "12", "word"])).toBeUndefined();
  expect(guessDecimalMark(["1,234", "0,125"])).toBe(",");
  expect(guessDecimalMark(["1,234", "2.5"])).toBe(".");
});

test.each([
  ["semicolons", "21,5;22,5\r\n1,5;2,5"],
  ["tabs", "21,5\t22,5\r1,5\t2,5"],
  ["runs of spaces", "  21,5   22,5 \n 1,5\t2,5"],
  ["padded quotes", '"21,5", "22,5"\n "1,5" , "2,5"'],
  ["UTF-16", Buffer.from("\ufeff21,5|22,5\n1,5|2,5", "utf16le")],
  ["gzip", gzipSync("21,5;22,5\n1,5;2,5")],
])("cells are found in text with %s", async (_, input) => {
  expect((await readCells(input)).rows).toEqual([
    ["21,5", "22,5"],
    ["1,5", "2,5"],
  ]);
});

test.each([
  ["damaged-file", gzipSync("a,b\n1,2\n".repeat(99)).subarray(0, 20)],
  ["damaged-file", Buffer.from("PK\x03\x04 and no more")],
  ["not-text", Buffer.from([0x89, 0x50, 0, 0, 1])],
  ["unsupported-format", Buffer.from([0xd0, 0xcf, 0x11, 0xe0])],
])("a file that holds no table is refused as %s", async (code, bytes) => {
  await expect(readCells(bytes)).rejects.toMatchObject({ code });
});

test("in CSV, a formula stays text and a negative number stays a number", () => {
  const row = ["=1+1", "-2+3", "@x", -2.5, "-2.5", 'a,"b"', null, NaN];
  expect(formatCsv([row])).toBe(`"'=1+1","'-2+3","'@x",-2.5,-2.5,"a,""b""",,\n`);
});

test("a name that looks like a spreadsheet's own escape is escaped, as ECMA-376 says", async () => {
  const parts = unzipSync(await formatXlsx([["scan_x0100_y0200"]]));
  expect(strFromU8(parts["xl/worksheets/sheet1.xml"])).toContain("scan_x005F_x0100_y0200");
});

test("a workbook of many rows and columns keeps each cell's place, and awkward text", async () => {
  const texts = ["a & b", ' "c" ', "two\nlines", "🌡"];
  const rows = Array.from({ length: 300 }, (_, row) =>
    Array.from({ length: 30 }, (_, column) =>
      column === 27 ? texts[row % 4] : column === 3 ? null : row + column / 4,
    ),
  );
  const trimmed = (table) => table.map((row) => row.map((cell) => String(cell ?? "").trim()));
  expect(trimmed((await readCells(await formatXlsx(rows))).rows)).toEqual(trimmed(rows));
  await expect(formatXlsx([new Array(16_385).fill(1)])).rejects.toMatchObject({ code: "too-large" });
  await expect(formatXlsx([], { sheet: "a/b" })).rejects.toMatchObject({ code: "bad-option" });
});

test("a workbook gives back its cells, by the sheet's name too", async () => {
  const bytes = await formatXlsx(
    [
      ["=1+1", "é<"],
      [-2.5, NaN, true],
    ],
    { sheet: "Data" },
  );
  expect((await readCells(bytes, { sheet: "Data" })).rows).toEqual([
    ["=1+1", "é<", ""],
    ["-2.5", "", "TRUE"],
  ]);
  await expect(readCells(bytes, { sheet: "Other" })).rejects.toMatchObject({ code: "no-such-sheet" });
});
