import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { columnValues, formatXlsx, readTable } from "../../src/table/index.js";

const HEADER = ["dose", "café", "cured"];
const ROWS = [
  [1234.5, "a b", 0],
  [-0.25, "é", 1],
  [null, "a b", 1],
  [2000, null, 0],
  [7, "é", 1],
  [0.125, "é", 0],
];
const CLEAN = "dose,café,cured\n1234.5,a b,0\n-0.25,é,1\n,a b,1\n2000,,0\n7,é,1\n0.125,é,0\n";
const BODY = CLEAN.slice(CLEAN.indexOf("\n") + 1);
const EUROPEAN = CLEAN.replaceAll(",", ";").replaceAll(".", ",");
const eachCell = (change, delimiter = ",") =>
  [HEADER, ...ROWS].map((row) => row.map(change).join(delimiter)).join("\n");

async function read(input, options?) {
  const table = await readTable(input, options);
  const columns = table.columns.map(({ name }) => columnValues(table, name, options));
  const rows = columns[0].map((_, row) => columns.map((column) => column[row]));
  return { names: table.columns.map(({ name }) => name), rows };
}

test.each(
  Object.entries({
    "no change": CLEAN,
    "CRLF, a BOM and no last line end": Buffer.from(`\ufeff${CLEAN.trim().replaceAll("\n", "\r\n")}`),
    "bare carriage returns": CLEAN.replaceAll("\n", "\r"),
    "UTF-16 and tabs": Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le"),
    "Windows-1252": Buffer.from(CLEAN, "latin1"),
    gzip: gzipSync(CLEAN),
    "decimal commas": EUROPEAN,
    "decimal commas and grouping points": EUROPEAN.replace("1234", "1.234").replace("2000", "2.000"),
    "quoted decimal commas": eachCell((cell) => `"${String(cell ?? "").replace(".", ",")}"`),
    "grouping commas": CLEAN.replace("1234.5", '"1,234.5"').replace("2000", '"2,000"'),
    "currency and brackets": CLEAN.replace("1234.5", '"$1,234.50"').replace("-0.25", "($0.25)"),
    "a trailing minus and full-width digits": CLEAN.replace("-0.25", "0.25-").replace("2000", "２０００"),
    "a Markdown fence": `\`\`\`csv\n${CLEAN}\`\`\`\n`,
    "a sep= line": `sep=;\n${EUROPEAN}`,
    "spaces around cells and quotes": eachCell((cell) => ` "${cell ?? ""}" `),
    "single quotes": eachCell((cell) => `'${cell ?? "?"}'`),
    "runs of spaces": eachCell((cell) => (cell === "a b" ? '"a b"' : (cell ?? "NA")), "   "),
    "a line break in a cell": CLEAN.replace("a b", '"a\nb"'),
    "odd spaces, case and accents": CLEAN.replace("a b", "a\u00a0 b").replace(",é", ",e\u0301"),
    "titles and blank rows": `Trial 7, second arm\nExported:,2024-05-01\n\n${CLEAN.replace("\n7", "\n\n,,\n7")}\n`,
    "titles padded by a spreadsheet": `Trial 7,,\nPatients:,6,\n,,\n${CLEAN}`,
    comments: `# made by hand\n${CLEAN.replace("\n7", "\n# second day\n7")}`,
    "a header that is a comment": `# ${CLEAN}`,
    "a row of units": CLEAN.replace("\n", "\n(mg),,\n"),
    "a rule below the header": CLEAN.replace("\n", "\n----,----,-----\n"),
    "a row of means": `${CLEAN}Mean,,0.5\n`,
    "an empty margin": CLEAN.replace(/^(.+)$/gm, ",$1,"),
    "a delimiter after the data only": CLEAN.replace(/(\d)\n/g, "$1,\n"),
    "a repeated header": CLEAN.replace("\n7", `\n${HEADER}\n7`),
    "a totals row": `${CLEAN}Total,,3\n`,
    "an unlabelled totals row": `${CLEAN}3241.375,,3\n`,
    "a footnote": `${CLEAN}\nSource: the clinic\n`,
    "a padded footnote": `${CLEAN},,\nDoses are in mg,,\n`,
    "other words for missing": CLEAN.replace("\n,", "\n-,").replace(",,", ",#N/A,"),
  }),
)("a table with %s reads as the clean one", async (_, input) => {
  expect(await read(input)).toEqual({ names: HEADER, rows: ROWS });
});

test("a workbook with a title reads as the clean table", async () => {
  const bytes = await formatXlsx([["Trial 7"], [], HEADER, ...ROWS]);
  expect(await read(bytes)).toEqual({ names: HEADER, rows: ROWS });
});

describe("the header", () => {
  test.each([
    [BODY, "c1,c2,c3", 6],
    [`Trial 7\n${BODY}`, "c1,c2,c3", 6],
    [`,,1\n${BODY}`, "c1,c2,c3", 7],
    ["colour,bought\nred,no\nblue,yes\nred,yes", "colour,bought", 3],
    ["red,no\nblue,yes\nred,yes\nblue,no", "c1,c2", 4],
    ["x,2019,2020\n1,5,6\n2,7,8\n3,1,2", "x,2019,2020", 3],
    [",x\n0,5\n1,7\n2,9", "c1,x", 3],
    ['"x" "y"\n"1" 5 0\n"2" 7 1\n"3" 9 1', "c1,x,y", 3],
    ["# x y\n1 0\n2 1\n3 1", "x,y", 3],
    ["The results of May\n\n1 0\n2 1", "c1,c2", 2],
    ["grade,x\ngood,1\nbad,2\ngood,3\naverage,4", "grade,x", 4],
    ["a,b,y\nlost,lost,no\n1,2,yes\n2,3,no\n3,1,yes", "a,b,y", 4],
    ["Al,red,no\nBo,red,no\nCy,blue,yes", "c1,c2,c3", 3],
    ["x,x,y\n1,2,0", "x,x.2,y", 1],
    ["x\n1\n2", "x", 2],
    ['"dose\n(mg)",y\n1,0\n2,1', "dose (mg),y", 2],
  ])("of %j gives %s and %i rows", async (text, names, rows) => {
    const table = await readTable(text);
    expect([table.columns.map(({ name }) => name).join(), table.rows]).toEqual([names, rows]);
  });

  test.each([
    "smoker,y\nsmoker,a\nnon,b\nsmoker,b",
    "1.5,oops,0\n2,3,1\n4,5,0\n6,7,1",
    `0,1,2\n${"5.5,3,0\n6.5,2,1\n".repeat(6)}`,
  ])("is asked for when %j leaves it open", async (text) => {
    await expect(readTable(text)).rejects.toMatchObject({ code: "ambiguous-header", at: { row: 1 } });
    const [headed, bare] = await Promise.all([true, false].map((header) => readTable(text, { header })));
    expect(bare.rows - headed.rows).toBe(1);
  });
});

test.each([
  ["ragged-row", 4, CLEAN.replace("\n,a b,1", "\n5,1")],
  ["ragged-row", 3, CLEAN.replace("-0.25", "-0,25")],
  ["ragged-row", 7, CLEAN.slice(0, -5)],
  ["ragged-row", 1, `1,2\n${"1,2,3\n".repeat(4)}`],
  ["ragged-row", 3, "name,x,y\nAl,1,0\nBo,1\nCy,2,1\nDi,3,0"],
  ["bad-quotes", 3, CLEAN.replace(",é", ',"é')],
  ["stray-word", 8, `Title\n\n${CLEAN.replace("\n7", "\nseven")}`],
  ["stray-word", 6, CLEAN.replace("\n7", "\n1e999")],
  ["mixed-units", 6, CLEAN.replace("\n7", "\n7%")],
  ["mixed-units", 3, "x,y\n$1,0\n€2,1"],
  ["ambiguous-number", 2, "x;y\n1.234;0\n987;1"],
  ["ambiguous-number", 3, 'x,y\n987,0\n"1,234",1'],
  ["ambiguous-case", 3, "x,y\nAA,0\nAa,1\nAA,1"],
  ["bad-libsvm", 2, "1 1:2 2:3\n0 1:2 1:3"],
  ["bad-libsvm", 3, "1 1:2 2:3\n0 2:1\n0 1:2 x"],
  ["empty-table", undefined, "x,y\n"],
  ["empty-table", undefined, "\n"],
  ["unsupported-format", undefined, '[{"x": 1, "y": 0}]'],
])("%s is reported at row %s", async (code, row, text) => {
  const error = await read(text).catch((thrown) => thrown);
  expect([error.code, error.at?.row]).toEqual([code, row]);
});

test.each([
  [{ decimal: "," }, "x;y\n1.234;0\n987;1", [1234, 987]],
  [{ decimal: "." }, "x;y\n1.234;0\n987;1", [1.234, 987]],
  [{ delimiter: ":" }, "x:y\n1:0\n2:1", [1, 2]],
  [{ skip: 2 }, "a,b\n8,9\nx,y\n1,0\n2,1", [1, 2]],
  [{ missing: ["-999", "lost"] }, "x,y\n-999.0,0\nLost,1\n2,1\n3,0", [null, null, 2, 3]],
  [{ letterCase: "keep" }, "x,y\nAA,0\nAa,1\nAA,1", ["AA", "Aa", "AA"]],
  [{ letterCase: "ignore" }, "x,y\nAA,0\nAa,1\nAA,1", ["AA", "AA", "AA"]],
  [{}, "x,y\nMale,0\n male ,1\nMale,1\nNone,0\n-,1", ["Male", "Male", "Male", "None", "-"]],
  [{}, "x,y\n1.1%,0\n50 %,1", [0.011, 0.5]],
  [{}, "x,y\nTotal,0\nPartial,1\nPartial,0\nTotal,1", ["Total", "Partial", "Partial", "Total"]],
  [{ expectedNames: ["x"] }, "x\n1,5\n2,5", [1.5, 2.5]],
])("with %j, x in %j is %j", async (options, text, values) => {
  expect(columnValues(await readTable(text, options), "x", options)).toEqual(values);
});

test("LIBSVM pairs are sorted, and comments and query ids are passed over", async () => {
  const { pairs, columns } = await readTable("# c\n+1 qid:3 7:0.5 2:1 # why\n-1\n\n-1 3:-2e1\n");
  expect([...columns[0].numbers]).toEqual([1, -1, -1]);
  expect([[...pairs.indptr], [...pairs.indices], [...pairs.data]]).toEqual([
    [0, 2, 2, 3],
    [2, 7, 3],
    [1, 0.5, -20],
  ]);
});
