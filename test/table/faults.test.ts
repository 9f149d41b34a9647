// Ordinary tables that are easy to read wrongly, each beside the clean table that it must agree with.
import { strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import {
  columnValues,
  designMatrix,
  fitTable,
  formatXlsx,
  parseTableModel,
  predictTable,
  readCells,
  readTable,
  summarizeFit,
} from "../../src/table/index.js";

const AGES = Array.from({ length: 60 }, (_, i) => 20 + ((i * 17) % 41));
const outcome = (i) => Number((i * 37) % 60 < AGES[i] - 12);
const lines = (header, row) => [header, ...AGES.map((age, i) => row(age, outcome(i), i))].join("\n");
const fitText = async (text, options?, reading?) =>
  fitTable(await readTable(text, reading), { target: "y", ...options });
const slope = async (...given) => (await fitText(...given)).model.coefficients[0][0];
const design = async (text, options?) => designMatrix(await readTable(text), { target: "y", ...options });
const refusal = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });
const predict = async ({ model }, text, options?) =>
  predictTable(parseTableModel(JSON.stringify(model)), await readTable(text), options);
const CLEAN = lines("x,y", (x, y) => `${x},${y}`);
const cleanFit = await fitText(CLEAN);
const [[SLOPE]] = cleanFit.model.coefficients;
const probabilityAt = (x) => 1 / (1 + Math.exp(-cleanFit.model.intercepts[0] - SLOPE * x));

describe("codes for a missing value", () => {
  test.each([-999, 999, -9, 9999.9, -32768])("%d is refused until it is explained", async (code) => {
    const text = `${CLEAN}\n${code},0\n${code},1`;
    await expect(fitText(text)).rejects.toEqual(refusal("missing-code", /`missing: .*`notMissing: /));
    expect(await slope(text, { missing: [String(code)] })).toBeCloseTo(SLOPE, 8);
    expect((await design(text, { notMissing: [String(code)] })).y).toHaveLength(62);
  });

  test("are found side by side, and in the target", async () => {
    await expect(fitText(`${CLEAN}\n998,0\n999,1`)).rejects.toEqual(refusal("missing-code", /999/));
    await expect(fitText(`${CLEAN}\n30,-99`)).rejects.toEqual(refusal("missing-code", /column "y"/));
  });

  test("are found behind a computed outcome", async () => {
    const options = { target: undefined, formula: "x < 40 ~ y" };
    await expect(fitText(`${CLEAN}\n-999,0`, options)).rejects.toMatchObject({ code: "missing-code" });
  });

  test("99 is an age like any other", async () => {
    expect((await design(`${CLEAN}\n99,1\n99,1`)).y).toHaveLength(62);
  });

  test("in new rows cost those rows their prediction", async () => {
    const { labels, refused } = await predict(cleanFit, "x\n30\n-999");
    expect([labels[1], refused]).toEqual([null, [{ row: 1, reason: expect.stringContaining("-999") }]]);
  });
});

describe("thousands", () => {
  const grouped = (x) => String(30 * x).replace(/\B(?=\d{3}$)/, ".");

  test.each(["\t", ";", ","])(
    "grouped by a point, between %j, are never taken for decimals",
    async (mark) => {
      const text = lines(`x${mark}y`, (x, y) => grouped(x) + mark + y);
      await expect(fitText(text)).rejects.toMatchObject({ code: "ambiguous-number" });
    },
  );

  test.each(["x\n1.200", "id,x\na,1.200", "id;x\na;1.200"])(
    "are read in %j as the model's were",
    async (rows) => {
      const fit = await fitText(
        lines("x;y", (x, y) => `${grouped(x)};${y}`),
        {},
        { decimal: "," },
      );
      expect((await predict(fit, rows)).probabilities[1]).toBeCloseTo(probabilityAt(40), 6);
    },
  );

  test("are suspected even where another column proves a decimal point", async () => {
    const text = lines("x,z,y", (x, y, i) => `${grouped(x)},${i % 7}.5,${y}`);
    await expect(fitText(text)).rejects.toMatchObject({ code: "ambiguous-number", at: { column: "x" } });
    const { X } = (await fitText(text, {}, { decimal: "," })).design;
    expect([...X.data.subarray(2, 4)]).toEqual([30 * AGES[1], 1.5]);
  });

  test("three decimals are decimals where nothing speaks against it", async () => {
    expect(await slope(lines("x\ty", (x, y) => `${(x / 10).toFixed(3)}\t${y}`))).toBeCloseTo(10 * SLOPE, 6);
  });
});

describe("units", () => {
  const percent = lines("x,y", (x, y) => `${x}%,${y}`);

  test("a model of percentages says what one unit is, and refuses bare numbers", async () => {
    const fit = await fitText(percent);
    expect(fit.design.notes.join()).toContain("100 percentage points");
    expect((await predict(fit, "x\n25%")).probabilities[1]).toBeCloseTo(probabilityAt(25), 6);
    expect(predictTable(fit.model, [{ x: 0.25 }]).probabilities[1]).toBeCloseTo(probabilityAt(25), 6);
    await expect(predict(fit, "x\n25")).rejects.toEqual(refusal("other-unit", /25%/));
    await expect(predict(cleanFit, "x\n25%")).rejects.toMatchObject({ code: "other-unit" });
  });

  test("euros in Windows-1252 are numbers", async () => {
    const bytes = Buffer.from(
      lines("x;y", (x, y) => `${x},50 \x80;${y}`),
      "latin1",
    );
    expect(await slope(bytes)).toBeCloseTo(SLOPE, 6);
    await expect(predict(await fitText(bytes), "x\n$30")).rejects.toMatchObject({ code: "other-unit" });
  });

  test("an accountant's amounts are read", async () => {
    const table = await readTable('x,y\n"$32,000",0\n $-   ,1\n"$ (1,500)",0\n$7,1');
    expect(columnValues(table, "x")).toEqual([32_000, 0, -1500, 7]);
  });
});

describe("categories", () => {
  test.each([
    [["No", "Yes", "N", "Y"], /"N" and "No"|"Y" and "Yes"/],
    [["benign", "malignant", "B", "M"], /"B" and "benign"/],
  ])("the classes %j are refused as two spellings", async (labels, message) => {
    const text = lines("x,y", (x, y, i) => `${x},${labels[y + (i % 7 ? 0 : 2)]}`);
    await expect(fitText(text)).rejects.toEqual(refusal("ambiguous-category", message));
    expect((await design(text, { categorical: ["y"] })).classes).toHaveLength(4);
  });

  test.each([[["250.0", "250.00", "250.1", "250.10"]], [["007", "010", "10", "7"]]])(
    "the codes %j stay as they are spelt, in the fit and in new rows",
    async (codes) => {
      const fit = await fitText(
        lines("dx,y", (_, y, i) => `${codes[i % 4]},${y}`),
        { categorical: ["dx"] },
      );
      expect(fit.model.features[0].levels.toSorted()).toEqual(codes);
      const { probabilities } = await predict(fit, `dx\n${codes.join("\n")}`);
      for (const k of codes.keys()) {
        const events = AGES.filter((_, i) => i % 4 === k && outcome(i)).length;
        expect(probabilities[2 * k + 1]).toBeCloseTo(events / 15, 6);
      }
    },
  );

  test.each(["x", "1"])("a column of %s and blanks is left out without costing a row", async (tick) => {
    const text = lines("smoker,x,y", (x, y, i) => `${i % 3 ? "" : tick},${x},${y}`);
    expect(await design(text)).toMatchObject({ termNames: ["x"], rowsDropped: 0 });
  });

  test('a quoted "NA" among words is a word, and a bare one is missing', async () => {
    const cells = ['"DE"', '"NA"', '"ZA"', "NA"];
    const text = lines("land,y", (_, y, i) => `${cells[i % 4]},${y}`);
    const expected = { termNames: ["land=NA", "land=ZA"], rowsDropped: 15 };
    expect(await design(text)).toMatchObject(expected);
    expect(await design(text.replaceAll('"DE"', '"D""E"'))).toMatchObject(expected);
    expect(await design(text.replaceAll('"', ""), { notMissing: ["NA"] })).toMatchObject({ rowsDropped: 0 });
    expect((await predict(await fitText(text), "land\nNA")).labels).not.toEqual([null]);
  });
});

test.each([
  ["patient_id", (i) => 1000 + (i >> 2)],
  ["subject", (i) => i % 12],
  ["signup", (i) => 20_230_101 + 101 * (i % 11)],
  ["month", (i) => 202_301 + (i % 12)],
  ["n", (i) => i + 1],
])("the column %s is left out and announced, unless it is asked for", async (name, value) => {
  const text = lines(`x,${name},y`, (x, y, i) => `${x},${value(i)},${y}`);
  expect(await design(text)).toMatchObject({
    termNames: ["x"],
    notes: [expect.stringContaining(`Left out "${name}"`)],
  });
  expect((await design(text, { features: [name] })).termNames).toEqual([name]);
});

describe("weights", () => {
  const SHARES = "dose,n,y\n0,4,0.25\n1,8,0.75\n1,3,0.67\n0,3,0.33";

  test("of shares are their trials, and shares without them are refused", async () => {
    // 2 of 7 against 8 of 11.
    expect(await slope(SHARES, { weights: "n" })).toBeCloseTo(Math.log(8 / 3 / (2 / 5)), 6);
    await expect(fitText(SHARES)).rejects.toMatchObject({ code: "shares-without-trials" });
  });

  test("that are not whole give errors that do not depend on their scale", async () => {
    const [small, large] = await Promise.all(
      [1, 1000].map(async (scale) => {
        const text = lines("x,w,y", (x, y, i) => `${x},${scale * (1.00013 + (i % 5))},${y}`);
        return summarizeFit(await fitText(text, { weights: "w" }));
      }),
    );
    expect(large.errors.kind).toBe("sampling");
    expect(large.terms[1].standardError).toBeCloseTo(small.terms[1].standardError, 8);
    expect(large.metrics.classSizes[0] + large.metrics.classSizes[1]).toBeCloseTo(60, 8);
  });
});

describe("workbooks", () => {
  const SHEET = "xl/worksheets/sheet1.xml";
  const ROWS = [["x", "y"], ...AGES.map((age, i) => [age, outcome(i)])];

  /** A workbook of ours, with some of its parts rewritten as other programs write them. */
  async function workbook(rows, change) {
    const zipped = Object.entries(unzipSync(await formatXlsx(rows)));
    const parts = Object.fromEntries(zipped.map(([name, bytes]) => [name, Buffer.from(bytes).toString()]));
    const changed = Object.entries({ ...parts, ...change(parts) });
    return zipSync(Object.fromEntries(changed.map(([name, text]) => [name, strToU8(text)])));
  }

  test("of several megabytes are read", async () => {
    const rows = Array.from({ length: 12_000 }, (_, i) => [i / 7, i % 2]);
    expect((await readTable(await formatXlsx([["x", "y"], ...rows]))).rows).toBe(12_000);
  });

  test("need no cell references", async () => {
    const bytes = await workbook(ROWS, (parts) => ({ [SHEET]: parts[SHEET].replace(/ r="\w+"/g, "") }));
    expect(await slope(bytes)).toBeCloseTo(SLOPE, 8);
  });

  test("give their visible sheet, and a hidden one only by name", async () => {
    const bytes = await workbook(ROWS, (parts) => ({
      "xl/workbook.xml": parts["xl/workbook.xml"].replace(
        "<sheet ",
        '<sheet name="Old" sheetId="9" state="hidden" r:id="old"/><sheet ',
      ),
      "xl/_rels/workbook.xml.rels": parts["xl/_rels/workbook.xml.rels"].replace(
        "<Relationship ",
        '<Relationship Id="old" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/old.xml"/><Relationship ',
      ),
      "xl/worksheets/old.xml": parts[SHEET].replace(/<v>(\d\d)</g, "<v>-$1<"),
    }));
    expect(await slope(bytes)).toBeCloseTo(SLOPE, 8);
    expect(await slope(bytes, {}, { sheet: "Old" })).toBeCloseTo(-SLOPE, 8);
  });

  test("repeat a merged cell down its rows", async () => {
    const merges = '</sheetData><mergeCells><mergeCell ref="A2:A4"/></mergeCells>';
    const rows = [
      ["site", "y"],
      ["north", 0],
      [null, 1],
      [null, 0],
      [null, 1],
    ];
    const bytes = await workbook(rows, (parts) => ({
      [SHEET]: parts[SHEET].replace("</sheetData>", merges),
    }));
    expect(columnValues(await readTable(bytes), "site")).toEqual(["north", "north", "north", null]);
  });

  test("count days from 1904 if they say so, and give times in whole seconds", async () => {
    const bytes = await workbook([[43_890, 0.335416666666666]], (parts) => ({
      "xl/workbook.xml": parts["xl/workbook.xml"].replace("<sheets", '<workbookPr date1904="1"/><sheets'),
      "xl/styles.xml": parts["xl/styles.xml"].replace(
        /<cellXfs.*<\/cellXfs>/s,
        '<cellXfs><xf numFmtId="22"/></cellXfs>',
      ),
      [SHEET]: parts[SHEET].replaceAll("<c ", '<c s="0" '),
    }));
    expect((await readCells(bytes)).rows).toEqual([["2024-03-01", "08:03:00"]]);
  });

  test.each(["", "0"])(
    "with formulas whose saved result is %j say so, if the column is used",
    async (result) => {
      const rows = ROWS.map((row, i) => [i ? 77_777 : "square", ...row]);
      const formula = `<f>B2*B2</f><v>${result}</v>`;
      const bytes = await workbook(rows, (parts) => ({
        [SHEET]: parts[SHEET].replaceAll("<v>77777</v>", formula),
      }));
      await expect(fitText(bytes)).rejects.toEqual(refusal("unsaved-formulas", /no saved results/));
      expect(await slope(bytes, { exclude: ["square"] })).toBeCloseTo(SLOPE, 8);
    },
  );
});
