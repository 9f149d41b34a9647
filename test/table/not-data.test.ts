// Rows and columns that sit among the data but are none.
import { describe, expect, test } from "vitest";
import { designMatrix, fitTable, predictTable, readTable } from "../../src/table/index.js";

const HEADER = ["site", "dose", "age", "y"];
const ROWS = Array.from({ length: 24 }, (_, i) => [
  "abc"[i >> 3],
  1.5 + ((i * 7) % 11),
  20 + ((i * 5) % 13),
  Number((i * 37) % 11 < 5),
]);
const GROUPS = [0, 8, 16].map((start) => ROWS.slice(start, start + 8));
const csv = (rows, delimiter = ",") => rows.map((row) => row.join(delimiter)).join("\n");
const sums = (rows) => [1, 2, 3].map((j) => rows.reduce((sum, row) => sum + row[j], 0));
const design = async (rows, options?) => designMatrix(await readTable(csv(rows)), options);

async function expectClean(rows, note) {
  const table = await readTable(csv(rows));
  expect(designMatrix(table)).toEqual(await design([HEADER, ...ROWS]));
  expect(table.notes.join(" ")).toContain(note);
}

describe("subtotals", () => {
  test.each(
    Object.entries({
      "one label": (group) => ["Subtotal", ...sums(group)],
      "Excel's labels": (group) => [`${group[0][0]} Total`, ...sums(group)],
      "no label": (group) => ["", ...sums(group)],
      "a mean and a gap": (group) => [`Total ${group[0][0]}`, sums(group)[0], sums(group)[1] / 8, ""],
    }),
  )("are skipped and named: %s", async (_, subtotal) => {
    const rows = [HEADER, ...GROUPS.flatMap((group) => [...group, subtotal(group)])];
    await expectClean(rows, "subtotals: 10, 19");
    await expectClean([...rows, ["Grand Total", ...sums(ROWS)]], "subtotals: 10, 19");
  });

  test("total and subtotal stay categories where they add nothing up", async () => {
    const rows = ROWS.map((row, i) => [["partial", "partial", "subtotal", "total"][i % 4], ...row.slice(1)]);
    const found = await design([HEADER, ...rows]);
    expect([found.y.length, found.features[0].levels]).toEqual([24, ["partial", "subtotal", "total"]]);
  });
});

test.each([[["", "mg", "years", ""]], [["text", "°C", "%", "bool"]], [["name", "mmHg", "weeks", "0/1"]]])(
  "the units %j are named, and never replace the header",
  (units) => expectClean([HEADER, units, ...ROWS], "Skipped row 2, which holds units"),
);

describe("a first column of numbers", () => {
  const withFirst = (name, value, options?) =>
    design([...(name ? [[name, ...HEADER]] : []), ...ROWS.map((row, i) => [value(i), ...row])], options);

  test.each(["No.", "patient", "case number", "Subject_Nr"])("headed %s is left out", async (name) => {
    const found = await withFirst(name, (i) => 100 + 3 * i);
    expect(found.termNames).not.toContain(name);
    expect(found.notes.join()).toContain(`Left out "${name}"`);
  });

  test.each(["ID (mm)", "index"])("headed %s is a measurement if it has fractions", async (name) => {
    expect((await withFirst(name, (i) => 1.33 + i / 100)).termNames[0]).toBe(name);
  });

  test("that counts the rows or holds long codes is left out, unless it is asked for", async () => {
    for (const found of [await withFirst("day", (i) => i + 1), await withFirst("", (i) => 842302 + 97 * i)])
      expect(found.notes.join()).toContain("which numbers the rows");
    expect((await withFirst("day", (i) => i + 1, { features: ["day"], target: "y" })).notes).toEqual([]);
  });
});

test("unquoted decimal commas between commas are named as the cause", async () => {
  const split = ROWS.map((row) => row.map((cell) => String(cell).replace(".", ",")));
  const partly = split.map((row, i) => (i % 3 ? row : ["a", 2, 30, 1]));
  for (const text of [csv([HEADER, ...split]), csv([HEADER, ...partly]), csv(split, ", ")])
    await expect(readTable(text)).rejects.toThrow("numbers are written with a comma");
  expect((await readTable(csv(split, ", "), { delimiter: "," })).columns).toHaveLength(5);
});

test("a class of one row is pointed out", async () => {
  const rows = ROWS.map((row, i) => [...row.slice(0, 3), i === 5 ? "yse" : ["no", "yes"][row[3]]]);
  expect((await design([HEADER, ...rows], { target: "y" })).notes.join()).toContain(
    'Only row 7 has the class "yse"',
  );
});

test("predictions say where they stop lining up with the file", async () => {
  const { model } = fitTable(await readTable(csv([HEADER, ...ROWS])));
  const { labels, notes } = predictTable(model, await readTable("site,dose,age\na,1,20\n,,\nb,2,30\n"));
  expect(labels).toHaveLength(2);
  expect(notes.join()).toContain("1 row without data inside the table, from row 3");
});

describe("numbers under a heading of dates", () => {
  const withLast = (name, value, options?) =>
    design([[...HEADER, name], ...ROWS.map((row, i) => [...row, value(i)])], { target: "y", ...options });

  test.each([45_352, 20_240_301])(
    "from %d are left out as written dates are, unless asked for",
    async (first) => {
      const day = (i) => first + (i % 9);
      expect(await withLast("visit_date", day)).toEqual(
        await withLast("visit_date", (i) => `2024-03-0${1 + (i % 9)}`),
      );
      expect((await withLast("visit_date", day, { features: ["visit_date"] })).termNames).toEqual([
        "visit_date",
      ]);
    },
  );

  test.each([
    ["sales to date", 45_352],
    ["sowing date", 120],
  ])("stay a measurement under %s", async (name, first) => {
    expect((await withLast(name, (i) => first + i)).termNames).toContain(name);
  });
});
