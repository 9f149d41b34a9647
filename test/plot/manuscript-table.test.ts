import { expect, test } from "vitest";
import { formatOddsRatioTable } from "../../src/plot/index.js";
import { readCells } from "../../src/table/index.js";

const rows = [
  { variable: "grams", oddsRatio: 1.000432, interval: [1.00012, 1.00074], p: 0.0004 },
  {
    variable: "race",
    level: "white",
    isReference: true,
    cases: 1096,
    events: 23,
    oddsRatio: null,
    interval: null,
    p: null,
  },
  {
    variable: "race",
    level: "=a|b_<i>&",
    cases: 26,
    events: 11,
    oddsRatio: 2.3275,
    interval: [0.926, 5.775],
    p: 0.0683,
  },
];
const table = { rows, level: 0.95, notes: ["50% were smokers."] };

test("the table has reference rows and counts, and enough digits to tell a ratio from 1", async () => {
  expect((await formatOddsRatioTable(table, "md")).split("\n")).toEqual([
    "| Variable | Level | N | Events | Odds ratio | 95% CI | p |",
    "| --- | --- | ---: | ---: | ---: | ---: | ---: |",
    "| grams |  |  |  | 1.0004 | 1.0001 to 1.0007 | <0.001 |",
    "| race | white | 1,096 | 23 | 1 (reference) |  |  |",
    "|  | =a\\|b\\_\\<i>\\& | 26 | 11 | 2.33 | 0.926 to 5.78 | 0.068 |",
    "",
    "50% were smokers.",
    "",
  ]);
});

test.each([
  ["html", "<td>=a|b_&#60;i&#62;&#38;</td>"],
  ["tex", " & =a\\textbar{}b\\_\\textless{}i\\textgreater{}\\& & 26"],
  ["csv", `"'=a|b_<i>&"`],
])("a level's name stays text in %s", async (format, expected) => {
  expect(await formatOddsRatioTable(table, format)).toContain(expected);
});

test("a workbook holds the same cells", async () => {
  expect((await readCells(await formatOddsRatioTable(table, "xlsx"))).rows[3][1]).toBe("=a|b_<i>&");
});

test("an unknown format is refused", async () => {
  await expect(formatOddsRatioTable(table, "docx")).rejects.toMatchObject({ code: "bad-option" });
});
