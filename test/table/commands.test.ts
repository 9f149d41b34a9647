import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCells } from "../../src/table/index.js";
import { temporaryFolder, thermologit } from "../support/command.js";

const TRIAL =
  "name;x;cured\n=A1;0;no\nBo;0;no\nCy;0;no\nDi;0;yes\nEd;;no\nFay;1;no\nGus;1;yes\nHal;1;yes\nIda;1;yes\n";

function folderWithTrial() {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "trial.csv"), TRIAL);
  const run = (line: string, input?: string) => thermologit(line.split(" "), { cwd, input });
  return { run, path: (name: string) => join(cwd, name) };
}

test("fit prints the event, the dropped rows and the coefficients, and writes a page", () => {
  const { run, path } = folderWithTrial();
  const { status, stdout, stderr } = run("fit trial.csv --report fit.html");
  expect(status).toBe(0);
  expect(stderr).toMatch(/last column, "cured"[\s\S]*Left out "name"/);
  expect(stdout).toMatch(/the event is yes.*\n8 rows used. 1 row dropped.*"x" \(1\)/);
  // log 9, √(8/3), their ratio, its normal tails, and the odds ratio.
  expect(stdout).toMatch(/^x +2\.1972 +1\.6330 +1\.35 +0\.178 +9\.000 /m);
  expect(readFileSync(path("fit.html"), "utf8")).toMatch(/<svg[\s\S]*<\/html>/);
});

test("the page, like the terminal, names the level that a category's terms are set against", () => {
  const { run, path } = folderWithTrial();
  expect(run("fit trial.csv --categorical x --report fit.html").stdout).toContain("Reference levels: x=0");
  expect(readFileSync(path("fit.html"), "utf8")).toContain("Reference levels: x=0");
});

test("fit --json reads standard input, and withholds a separated estimate with status 0", () => {
  const { status, stdout, stderr } = thermologit(["fit", "-", "--json"], {
    input: "0 0\n0 0\n1 1\n1 1\nNA 1\n",
  });
  expect([status, stderr]).toEqual([0, expect.stringContaining("--firth")]);
  expect(JSON.parse(stdout)).toMatchObject({
    status: "separated",
    classes: [0, 1],
    positive: 1,
    rowsUsed: 4,
    rowsDropped: 1,
    logLikelihood: expect.closeTo(0, 3),
    separated: expect.arrayContaining(["c1"]),
    redundant: [],
    terms: [
      { name: "(intercept)" },
      { name: "c1", estimate: null, standardError: null, z: null, p: null, interval: null },
    ],
  });
});

test("the options for reading, weighting and thresholds reach the fit", () => {
  const input = "1:2:3\n0:AA:0\n1,5:Aa:1\n1,5:AA:0\n0:Aa:1\n0:Aa:0\n1,5:AA:1\n0:AA:1\n1,5:Aa:0\nlost:AA:1\n";
  const reading = "--skip 1 --no-header --delimiter : --decimal comma --missing lost --case keep";
  const { stdout } = thermologit(`fit - --json ${reading} --class-weights 1=3 --threshold 0.8`.split(" "), {
    input,
  });
  const { terms, rowsDropped, metrics } = JSON.parse(stdout);
  expect(terms.map(({ name }) => name)).toEqual(["(intercept)", "c1", "c2=Aa"]);
  expect([terms[0].estimate, rowsDropped, metrics.recall]).toEqual([expect.closeTo(Math.log(3), 5), 1, 0]);
});

test("predict keeps every row in order, as text or a workbook, and replaces only its own output", async () => {
  const { run, path } = folderWithTrial();
  run("fit trial.csv --out model.json");
  const { stdout, stderr } = run("predict trial.csv --model model.json");
  const { rows } = await readCells(stdout);
  expect(rows[0]).toEqual(["name", "x", "cured", "prediction", "probability_no", "probability_yes"]);
  expect(
    rows
      .slice(1, 10)
      .map((row) => `${row[0]} ${row[3]}`)
      .join(),
  ).toBe("'=A1 no,Bo no,Cy no,Di no,Ed ,Fay yes,Gus yes,Hal yes,Ida yes");
  expect(Number(rows[9][5])).toBeCloseTo(0.75, 6);
  expect(stderr).toMatch(/No prediction for 1 row[\s\S]*accuracy 0\.75/);

  for (const out of ["out.xlsx", "out.tsv"]) {
    run(`predict trial.csv --model model.json --bare --out ${out}`);
    expect((await readCells(readFileSync(path(out)))).rows[0][0]).toBe("prediction");
    run(`predict - --model model.json --keep name --threshold 0.1 --out ${out}`, TRIAL);
    expect((await readCells(readFileSync(path(out)))).rows[2].slice(0, 2)).toEqual(["Bo", "yes"]);
  }
  expect(readFileSync(path("out.tsv"), "utf8")).toMatch(/^name\tprediction/);
  expect(run("predict - --model model.json --out trial.csv", TRIAL).status).toBe(1);
  expect(run("fit trial.csv --out trial.csv").status).toBe(1);
  writeFileSync(path("hand.json"), '{"format": "thermologit-segmenter"}');
  expect(["hand.json", "model.json"].map((out) => run(`fit trial.csv --out ${out}`).status)).toEqual([1, 0]);
  expect(readFileSync(path("trial.csv"), "utf8")).toBe(TRIAL);
});

test.each([
  [1, "fit absent.csv", /absent\.csv: there is no such file/],
  [1, "fit huge", /more than 500 MB/],
  [1, "predict trial.csv --model huge", /over 200 MB/],
  [1, "predict trial.csv --model trial.csv", /not a model file/],
  [2, "fit trial.csv --epochs 5", /only be used with --solver/],
  [2, "fit trial.csv --cv --l2 1", /cannot be used with/],
])("status %i ends `%s`, without a stack trace", (status, line, message) => {
  const { run, path } = folderWithTrial();
  writeFileSync(path("huge"), "");
  if (line.includes("huge")) truncateSync(path("huge"), 501_000_000);
  const result = run(line);
  expect([result.status, result.stdout, result.stderr]).toEqual([status, "", expect.stringMatching(message)]);
  expect(result.stderr).not.toMatch(/\n +at /);
});

test("the page warns of divergence, and separated classes are not told to take more steps", () => {
  const { run, path } = folderWithTrial();
  run("fit trial.csv --solver gradient-ascent --learning-rate 50 --report fit.html");
  expect(readFileSync(path("fit.html"), "utf8")).toContain("Lower --learning-rate");
  expect(run("fit - --solver gradient-descent", "0 0\n0 0\n1 1\n1 1\n").stdout).toContain(
    "there is no optimum",
  );
});

test("an odds ratio near 1 keeps the digits that differ from it", () => {
  const input = TRIAL.replaceAll(";1;", ";20000;");
  // 9^(1/20000) = 1.000110
  expect(thermologit(["fit", "-"], { input }).stdout).toMatch(/^x .* 1\.00011 /m);
});

test("a join, a formula and the extras give a table for a manuscript, a file of residuals and a report", () => {
  const { run, path } = folderWithTrial();
  const [header, ...rows] = TRIAL.trim()
    .split("\n")
    .map((line) => line.split(";"));
  writeFileSync(path("x.csv"), [header, ...rows].map(([name, x]) => `${name},${x}`).join("\n"));
  writeFileSync(
    path("y.csv"),
    [header, ...rows.toReversed()].map(([name, , y]) => `${name},${y}`).join("\n"),
  );
  const { stdout } = run(
    "fit x.csv --join y.csv --by name --formula cured~x --term-tests --validate 2 --table t.md --diagnostics r.csv --report r.html",
  );
  // G² = 2·(8·log 2 + 2·log ¼ + 6·log ¾)
  expect(stdout).toMatch(/^x +1 +2\.09 .*cured is yes at x ≥ 1.*Held out, in 2 folds/ms);
  expect(readFileSync(path("t.md"), "utf8")).toMatch(
    /\| 0 \| 4 \| 1 \| 1 \(reference\).*\n.*\| 1 \| 4 \| 3 \| 9\.00 /,
  );
  // In a saturated model, each of a group's four rows has a quarter of its leverage.
  expect(Number(readFileSync(path("r.csv"), "utf8").split("\n")[1].split(",")[3])).toBeCloseTo(0.25, 6);
  expect(readFileSync(path("r.html"), "utf8")).toContain("Average marginal effects");
});

test("predict gives the reason for a row without a prediction, and spares a file that was annotated since", () => {
  const { run, path } = folderWithTrial();
  run("fit trial.csv --categorical x --out model.json");
  const predict = () => run("predict - --model model.json --out risks.csv", "x\n1\n7\n");
  expect(predict().status).toBe(0);
  const annotated = `${readFileSync(path("risks.csv"), "utf8")}checked by phone\n`;
  expect(annotated).toMatch(/,reason\n1,yes,.*,\n7,,,,"?x: 7 is a category/);
  writeFileSync(path("risks.csv"), annotated);
  expect([predict().status, readFileSync(path("risks.csv"), "utf8")]).toEqual([1, annotated]);
});
