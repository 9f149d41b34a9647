import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { applyFieldLog, findChanges } from "../../src/batch/index.js";
import { formatXlsx } from "../../src/table/index.js";
import { thermologit } from "../support/command.js";
import { flirJpeg } from "../thermal/build/flir.js";
import {
  folderWith,
  HEIGHT,
  npy,
  readCsv,
  runStudy,
  square,
  squareMask,
  WIDTH,
  writeFiles,
} from "./study.js";

const inputsOf = (...files) =>
  files.map((file) => ({ path: `/study/${file}`, file, stem: file.replace(/\.\w+$/, "") }));
const TWO = inputsOf("cow7/1_left.jpg", "cow012/2_left.jpg");
const apply = (log, options = {}, inputs = TWO) =>
  applyFieldLog(inputs, { metadata: join(folderWith({ log }), "log"), ...options });

describe("a log as people save it gives what a clean one does", () => {
  const CLEAN = [
    { read: { emissivity: 0.98, distance: 1.5, airTemperature: 20 }, fields: { weight: "612.5" } },
    { read: { emissivity: 0.95, airTemperature: -5 }, fields: { weight: "" } },
  ];
  const rows = [
    ["file", "emissivity", "distance", "air_temperature", "weight"],
    ["cow7/1_left.jpg", 0.98, 1.5, 20, 612.5],
    ["cow012/2_left.jpg", 0.95, null, -5, null],
  ];
  test.each(
    Object.entries({
      clean: rows.join("\n"),
      "UTF-16 with tabs": Buffer.from(`\ufeff${rows.map((row) => row.join("\t")).join("\r\n")}`, "utf16le"),
      "German, under a title": Buffer.from(
        "Stall 3;;;;\n\nFile Name;Emissivity;Distance (m);Air temp. (°C);weight\n1_LEFT;0,98;1,5;20;612,5\n2_left;0,95;-;-5;\n;;;;",
        "latin1",
      ),
      "units in the cells":
        "image,emissivity,distance,airTemperature,weight\n1_left,98%,150 cm,68 °F,612.5\n2_left,.95,n/a,−5°C",
      "a row of units":
        "file,emissivity,distance,air temperature,weight\n,,mm,°F,kg\n1_left,0.98,1500,68,612.5\n2_left,0.95,,23,",
      "Windows paths, and repeated headings": `${rows[0]}\nD:\\farm\\cow7\\1_left.jpg,0.98,1.5,20,612.5\n${rows[0]}\n.\\cow012\\2_left.jpg,0.95,,-5,`,
    }),
  )("%s", async (_, log) => {
    const { inputs, columns, notes } = await apply(log);
    expect(inputs.map(({ read, fields }) => ({ read, fields }))).toEqual(CLEAN);
    expect([columns, notes]).toEqual([["weight"], []]);
  });

  test("a workbook", async () => {
    expect((await apply(await formatXlsx(rows))).inputs).toMatchObject(CLEAN);
  });
});

test("a colour bar's ends and a unit become reading options, and a longer heading is no setting", async () => {
  const { inputs } = await apply(
    "file,range_min,range_max,unit,distance_to_barn\n1_left,60,100,°F,40\n2_left,32 F,212 F,,",
  );
  expect(inputs).toMatchObject([
    { read: { range: [60, 100], unit: "fahrenheit" }, fields: { distance_to_barn: "40" } },
    { read: { range: [0, 100], unit: "celsius" } },
  ]);
});

test("rows and images that do not match are listed", async () => {
  const { notes } = await apply("file,animal\n1_left,Bella\n9_left,Alma");
  expect(notes).toEqual([
    'No image was found for 1 row of the field log: row 3 ("9_left").',
    "The field log has no row for 1 image: cow012/2_left.jpg.",
  ]);
});

test.each([
  ["file,emissivity\n1_left,98", /row 2, column "emissivity": the value cannot be 98/],
  ["file,emissivity\n1_left,high", /row 2, column "emissivity": "high" is not a number/],
  ["file,emissivity\n1_left,0,98\n2_left,0.9", /row 2: it has 3 cells/],
  ["file,distance (yards)\n1_left,3", /the unit "yards" is not known/],
  ["file,unit\n1_left,Transformer 3", /rename it/],
  ["file,range_min\n1_left,20", /needs both its ends/],
  ["file,a\n1_left,1\n1_left.jpg,2", /row 3: this row and row 2 are both for cow7\/1_left.jpg/],
  ["file,air_temp,Air temperature\n1_left,1,2", /mean the same/],
  ["cow,weight\n7,600", /no column is named "file"/],
  ["file,a\nother.jpg,1", /no row names one of the images/],
])("what cannot be read one way only is refused: %j", async (log, message) => {
  await expect(apply(log)).rejects.toThrow(message);
});

test("a name that two images have is refused", async () => {
  await expect(apply("file,a\nx.jpg,1", {}, inputsOf("a/x.jpg", "b/x.jpg"))).rejects.toThrow(
    /could be a\/x.jpg or b\/x/,
  );
});

test("a name pattern gives fields and settings, and joins a sheet that has no file column", async () => {
  const named = await applyFieldLog(inputsOf("a (1)/7_2.5m_x_y.jpg", "stray.jpg"), {
    namePattern: "a (1)/{cow}_{distance}m_*",
  });
  expect(named.inputs).toMatchObject([
    { fields: { cow: "7" }, read: { distance: 2.5 } },
    { fields: { cow: "" } },
  ]);
  expect(named.notes).toEqual(["The pattern does not fit the name of 1 image: stray.jpg."]);

  const joined = await apply("Animal,treatment\n12,placebo\n7,drug", { namePattern: "cow{animal}/{day}_*" });
  expect(joined.inputs.map(({ fields }) => fields)).toEqual([
    { animal: "7", day: "1", treatment: "drug" },
    { animal: "012", day: "2", treatment: "placebo" },
  ]);
  await expect(applyFieldLog(TWO, { namePattern: "{a}-{b}" })).rejects.toThrow(/fits no image's name/);
});

test("a run reads each image with its own row, and redoes only those whose settings change", async () => {
  const log = (second, group) => `file,unit,class,tag\na,celsius,${group},007\nb,${second},=1+1,`;
  const folder = folderWith({
    "study/a.npy": npy(square(30)),
    "study/b.npy": npy(square(86)),
    "study/log.csv": log("celsius", "x"),
  });
  const options = { metadata: join(folder, "study", "log.csv"), read: {} };
  await runStudy(folder, options);
  writeFiles(folder, { "study/log.csv": log("fahrenheit", "y") });
  const out = join(folder, "out");
  expect(await findChanges(join(folder, "study"), { ...options, out, outputs: ["masks"] })).toMatchObject({
    settings: false,
    changed: ["a.npy", "b.npy"],
  });
  expect(await runStudy(folder, options)).toMatchObject({ frames: 2, reused: 1 });
  expect(readCsv(out, "regions.csv")).toMatchObject([
    { class: "warm", mean: 30, log_class: "y" },
    { mean: 30, log_class: "'=1+1" },
  ]);
});

test("a log's emissivity gives the degrees that the option does, and takes its place", () => {
  const image = flirJpeg({ width: WIDTH, height: HEIGHT, celsius: square(60) });
  const cwd = folderWith({
    "s/a.jpg": image,
    "s/b.jpg": image,
    "mask.png": squareMask(),
    "log.csv": "file,emissivity\na,0.7\nb,",
  });
  const measure = (rest) => {
    thermologit(`measure s --labels mask.png --only table --out out ${rest}`.split(" "), { cwd });
    return readCsv(cwd, "out", "regions.csv").map(({ emissivity, mean }) => [emissivity, mean]);
  };
  const [[low], [high]] = [measure("--emissivity 0.7"), measure("--emissivity 0.9")];
  expect(low[1]).toBeGreaterThan(high[1] + 5);
  expect(measure("--emissivity 0.9 --metadata log.csv")).toEqual([low, high]);
});

test("the report shows the log's facts, and draws each series against the log's times", async () => {
  const rows = ["a,2026-05-14 09:30,Alma", "b,2026-05-15,Alma", "c,2026-05-14 10:00,Bella"];
  const folder = folderWith({
    ...Object.fromEntries(["a", "b", "c"].map((name) => [`study/${name}.npy`, npy(square(30))])),
    "log.csv": ["file,taken,cow", ...rows].join("\n"),
  });
  await runStudy(folder, { metadata: join(folder, "log.csv"), outputs: ["report"] });
  const page = readFileSync(join(folder, "out", "report.html"), "utf8");
  expect(page).toContain("c.npy <small>taken: 2026-05-14 10:00, cow: Bella</small>");
  expect(page).toMatch(/<figure><h3>Alma<.*Capture time, from 2026-05-14 09:30:00/s);
});
