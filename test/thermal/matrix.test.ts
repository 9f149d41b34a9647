import { gzipSync } from "fflate";
import { writeXlsx } from "hucre/xlsx";
import { describe, expect, test } from "vitest";
import { openThermal, readFrame } from "../../src/thermal/index.js";
import { grid, largestGap } from "./build/bytes.js";
import { DEGREES, fixture } from "./build/fixtures.js";

const [WIDTH, HEIGHT] = [10, 8];
const celsius = grid(WIDTH, HEIGHT, (x, y) => -3.125 + 1.5 * x + 0.25 * y * y);
const numbers = (count, from) => Array.from({ length: count }, (_, i) => from + i);
const linesOf = (delimiter = ",", write = String) =>
  numbers(HEIGHT, 0).map((y) =>
    celsius
      .slice(y * WIDTH, (y + 1) * WIDTH)
      .map(write)
      .join(delimiter),
  );
const text = (...lines) => Buffer.from(`${lines.flat().join("\n")}\n`);
const comma = (value) => value.toFixed(3).replace(".", ",");
const fahrenheit = (value) => String(1.8 * value + 32);
const edited = (row, edit) => text(linesOf().map((line, y) => (y === row ? edit(line) : line)));

const FORMS = {
  commas: [text(linesOf())],
  "tabs, CRLF and a BOM": [Buffer.from(`\ufeff${linesOf("\t").join("\r\n")}`)],
  "semicolons and decimal commas": [text(linesOf(";", comma).map((line) => `${line};`))],
  "spaces and decimal commas": [text(linesOf("  ", comma).map((line) => ` ${line} `))],
  "quoted decimal commas": [text(linesOf(",", (value) => `"${comma(value)}"`))],
  exponents: [text(linesOf(" ", (value) => value.toExponential(8)))],
  "negatives in brackets": [text(linesOf(",", (value) => (value < 0 ? `(${-value})` : value)))],
  "a minus after the number": [
    text(linesOf(";", (value) => (value < 0 ? `${comma(-value)}-` : comma(value)))),
  ],
  gzip: [gzipSync(text(linesOf()))],
  "a blank row in the middle": [edited(3, (line) => `${line}\n`)],
  "double spacing": [text(linesOf().map((line) => `${line}\n`))],
  "a footer": [text(linesOf(), "", "Mean,12.5", "Exported 2024-01-02")],
  "pandas' numbers": [
    text(
      `,${numbers(WIDTH, 0)}`,
      linesOf().map((line, y) => `${y},${line}`),
    ),
  ],
  "numbers written as 1.0": [
    text(
      `,${numbers(WIDTH, 1).join(".0,")}.0`,
      linesOf().map((line, y) => `${y + 1}.0,${line}`),
    ),
  ],
  "R's names": [
    text(
      `"",${numbers(WIDTH, 1).map((x) => `"V${x}"`)}`,
      linesOf().map((line, y) => `"${y + 1}",${line}`),
    ),
  ],
  Optris: [text(`${WIDTH},${HEIGHT}`, linesOf())],
  "Optris, saved by a spreadsheet": [text(`${WIDTH},${HEIGHT},,,,,,,,`, linesOf())],
  "FLIR Tools": [
    text(
      "File:,C:\\K\\F.jpg",
      "",
      linesOf().map((line, y) => `${y ? "" : "Frame 1"},${line}`),
    ),
  ],
  ResearchIR: [
    text(
      "Filename = a.seq",
      "Units = Temperature (K)",
      "",
      linesOf(",", (value) => value + 273.15),
    ),
    "stated",
  ],
  "Fluke in UTF-16 and °F": [
    Buffer.from(
      `\ufeff${text(
        "All temperatures in °F.",
        "",
        "C:\\a.IS2",
        "",
        `,${numbers(WIDTH, 1)},`,
        linesOf(",", fahrenheit).map((line, y) => `${y + 1},${line},`),
      )}`,
      "utf16le",
    ),
    "stated",
  ],
  HIKMICRO: [
    text(
      "Temperature Unit,Fahrenheit Degree,,,,,,,,",
      ",,,,,,,,,",
      "Parameter:,,Emissivity:,0.95,,,,,,",
      ",,Max.:,61.8,,,,,,",
      linesOf(",", fahrenheit),
    ),
    "stated",
  ],
  "InfraTec in Latin-1": [
    Buffer.from(
      `${text("[Settings]", "ImageWidth=10", "ImageHeight=8", "CalibRange=-40;120", "TempUnit=°C", "", "[Data]", linesOf("\t", comma))}`,
      "latin1",
    ),
    "stated",
  ],
  "InfraTec in mK": [
    text(
      "[Settings]",
      "TempUnit=mK",
      "[Data]",
      linesOf(";", (value) => Math.round(1000 * value + 273_150)),
    ),
    "stated",
  ],
  "a unit in every cell": [text(linesOf(",", (value) => `${fahrenheit(value)} °F`)), "stated"],
};

test.each(Object.keys(FORMS))("a matrix with %s", async (name) => {
  const [bytes, basis] = FORMS[name];
  const recording = await openThermal(bytes);
  expect(recording).toMatchObject({ format: "matrix", width: WIDTH, height: HEIGHT, frames: 1 });
  expect(recording.basis).toBe(basis);
  // float32 steps by 3e-5 near 300 K.
  expect(largestGap((await recording.frame()).values, celsius)).toBeLessThan(1e-4);
});

test.each([
  "Sex: F",
  "Sex (F)",
  "Operator: K",
  "Operator: Kelvin Smith",
  "Cow in K pen",
  "NETD: 50 mK",
  "Thermal sensitivity (mK): 50",
  "Lens (F 1.3)",
  "Community: F",
  "Template F",
  "Unit 4, room at 295 K",
])("a title of %j is not taken for a unit", async (title) => {
  const recording = await openThermal(text(title, linesOf()));
  expect(recording.basis).toBeUndefined();
  expect(largestGap((await recording.frame()).values, celsius)).toBeLessThan(1e-4);
});

test.each([
  ...[
    "Temperature [F]",
    "Temp F",
    "Unit: F",
    "Units: °F, max 98.6 °F",
    "Temperature map (F)",
    "degF",
    "T (F)",
  ].map((title) => [title, fahrenheit]),
  ...["Kelvin", "[K]", "Temperatur in K", "Wall in kelvin", "Einheit: K", "Unit: Kelvin"].map((title) => [
    title,
    (value) => value + 273.15,
  ]),
])("a title of %j gives the unit, whatever another one says", async (title, write) => {
  const { values } = await readFrame(text("Block: C", title, linesOf(",", write)));
  expect(largestGap(values, celsius)).toBeLessThan(1e-4);
});

test("integers in hundredths of a kelvin are not taken for kelvin", async () => {
  const lines = linesOf(",", (value) => Math.round(100 * value + 27_315));
  expect((await openThermal(text("Unit: 0.01 K", lines))).unit).toBe("relative");
});

test("a list of x, y and temperature is no image three pixels wide", async () => {
  const lines = celsius.map((value, i) => `${i % WIDTH},${Math.floor(i / WIDTH)},${value}`);
  await expect(openThermal(text(lines))).rejects.toMatchObject({ code: "no-matrix" });
});

test("a workbook with a title, numbers and °F", async () => {
  expect(largestGap((await readFrame(fixture("fahrenheit.xlsx"))).values, DEGREES)).toBeLessThan(1e-4);
});

describe("a workbook of several sheets", () => {
  const cells = (write) => linesOf(",", write).map((line) => line.split(",").map(Number));
  const open = async (sheets) => {
    const book = await writeXlsx({ sheets: Object.entries(sheets).map(([name, rows]) => ({ name, rows })) });
    const recording = await openThermal(book);
    expect(largestGap((await recording.frame()).values, celsius)).toBeLessThan(1e-4);
    return recording;
  };

  test("has its matrix found behind a cover, which gives the unit", async () => {
    const cover = ["Camera,E5", "Unit,°F"].map((line) => line.split(","));
    expect(await open({ About: cover, Data: cells(fahrenheit) })).toMatchObject({
      basis: "stated",
      warnings: [],
    });
  });

  test("names the matrices that are not read, and takes no unit from them", async () => {
    const { warnings } = await open({ Fahrenheit: cells(fahrenheit), Celsius: cells(String) });
    expect(warnings).toEqual([expect.stringContaining('not "Celsius"')]);
    expect((await open({ F: cells(String), G: cells(String) })).basis).toBeUndefined();
  });
});

test.each(["", "NaN", "#DIV/0!", "-9999"])(
  "a cell of %j has no temperature, and moves no other",
  async (cell) => {
    const { values } = await readFrame(edited(0, (line) => line.replace(/^[^,]+/, cell)));
    expect(largestGap(values, celsius.with(0, Number.NaN))).toBe(0);
  },
);

test("a masked image keeps its empty rows", async () => {
  const inside = (i) => i >= WIDTH && i % WIDTH >= 2 && i % WIDTH <= 2 + i / WIDTH;
  const masked = celsius.map((value, i) => (inside(i) ? value : Number.NaN));
  const lines = numbers(HEIGHT, 0).map((y) =>
    masked
      .slice(y * WIDTH, (y + 1) * WIDTH)
      .join()
      .replaceAll("NaN", ""),
  );
  expect(largestGap((await readFrame(text(lines))).values, masked)).toBe(0);
});

test("negatives in brackets are neither the names of rows nor a sign of another delimiter", async () => {
  const { values } = await readFrame(text("(1,5);(2,5);(3,5)", "(4,5);(5,5);(6,5)", "(7,5);8,5;9,5"));
  expect([...values]).toEqual([-1.5, -2.5, -3.5, -4.5, -5.5, -6.5, -7.5, 8.5, 9.5]);
});

test("a ramp is not taken for row and column numbers", async () => {
  const ramp = numbers(4, 0).map((y) => numbers(5, y).join());
  expect(await openThermal(text(ramp))).toMatchObject({ width: 5, height: 4, unit: "relative" });
});

test("matrices one after another are frames", async () => {
  const warmer = linesOf(",", (value) => value + 1);
  for (const bytes of [text("Frame 1", linesOf(), "Frame 2", warmer), text(linesOf(), "", warmer)]) {
    const video = await openThermal(bytes);
    expect([video.frames, (await video.frame(1)).values[0]]).toEqual([2, celsius[0] + 1]);
  }
});

test("titles that speak against °C leave the numbers relative, until the user names the unit", async () => {
  for (const title of ["Reflected temperature: 68.0 °F", "Units = Radiance"]) {
    expect((await openThermal(text(title, linesOf()))).unit).toBe("relative");
    expect((await openThermal(text(title, linesOf()), { unit: "fahrenheit" })).basis).toBe("stated");
  }
});

describe("is refused with the row and the cause", () => {
  test.each([
    ["a short row", edited(4, (line) => line.replace(/,[^,]+$/, "")), "ragged-row", 5],
    ["a long row", edited(4, (line) => `${line},7.5`), "ragged-row", 5],
    ["a cut last row", text(linesOf()).subarray(0, -50), "ragged-row", 8],
    ["a word", edited(0, (line) => line.replace(",", ",x")), "not-a-number", 1],
    ["a word in the first cell", edited(2, (line) => `x${line}`), "not-a-number", 3],
    ["text within the matrix", edited(4, (line) => `${line}\npage 2`), "uneven-frames", 7],
    ["fewer rows than announced", text(`${WIDTH},${HEIGHT}`, linesOf().slice(1)), "damaged-file", undefined],
    ["a table of records", text("age,mass,height", "31,70.5,1.8", "45,80.1,1.7"), "no-matrix", undefined],
  ])("%s", async (_, bytes, code, row) => {
    const error = await openThermal(bytes, { name: "a.csv" }).catch((thrown) => thrown);
    expect([error.code, error.at?.file, error.at?.row]).toEqual([code, "a.csv", row]);
  });
});

test("an ESRI ASCII grid's no-data value has no temperature", async () => {
  const lines = linesOf(" ", (value) => (value === celsius[3] ? -1 : value));
  const { values } = await readFrame(text(`ncols ${WIDTH}`, `nrows ${HEIGHT}`, "NODATA_value -1", lines));
  expect([...values]).toEqual(celsius.map((value) => (value === celsius[3] ? Number.NaN : value)));
});
