import { expect, test } from "vitest";
import { fit } from "../../src/logistic/index.js";
import { designMatrix, readTable } from "../../src/table/index.js";

const csv = (header, count, row) => [header, ...Array.from({ length: count }, (_, i) => row(i))].join("\n");
const design = async (text, options?) => designMatrix(await readTable(text), options);

test("terms follow column order, levels are sorted by value, and the first is the reference", async () => {
  const text = "rank,gpa,sex,y\n10,3.5,m,Yes\n2,3,f,no\n9,2.5,f,no";
  const found = await design(text, { features: ["sex", "GPA", "rank"], categorical: ["rank"] });
  expect(found.termNames).toEqual(["rank=9", "rank=10", "gpa", "sex=m"]);
  expect([...found.X.data]).toEqual([0, 1, 3.5, 1, 0, 0, 3, 0, 1, 0, 2.5, 0]);
  expect([found.classes, [...found.y]]).toEqual([
    ["no", "Yes"],
    [1, 0, 0],
  ]);
});

test("dropped rows are counted by column, and take their own levels and classes with them", async () => {
  const found = await design("x,g,y\n1,a,0\n2,b,1\nNA,c,2\n?,,1\n3,a,", { target: "y" });
  expect(found).toMatchObject({ rowsDropped: 3, termNames: ["x", "g=b"], classes: [0, 1] });
  expect(found.missing).toEqual([
    { column: "x", rows: 2 },
    { column: "y", rows: 1 },
    { column: "g", rows: 1 },
  ]);
});

test("a row of weight 0 brings no class or level", async () => {
  const found = await design("g,n,y\na,2,0\nb,1,1\nc,0,2", { target: "y", weights: "n" });
  expect(found).toMatchObject({ classes: [0, 1], termNames: ["g=b"], weights: Float64Array.of(2, 1) });
});

const PEOPLE = csv(
  ",patient_id,name,seen,unused,site,x,y",
  30,
  (i) => `${i},${900 + i},P${i}q,2024-05-0${1 + (i % 3)},,north,${i},${i % 2}`,
);

test("row labels, ids, names, dates, and empty or constant text are left out by name; the one number left is not", async () => {
  const { termNames, notes } = await design(PEOPLE);
  expect(termNames).toEqual(["x"]);
  const named = notes.map((note) => /"(.*?)"/.exec(note)?.[1]);
  expect(named).toEqual(["y", "c1", "patient_id", "name", "seen", "unused", "site"]);
});

test("a left-out column is used when it is asked for", async () => {
  const { termNames } = await design(PEOPLE, { features: ["patient_id", "seen"], categorical: ["seen"] });
  expect(termNames).toEqual(["patient_id", "seen=2024-05-02", "seen=2024-05-03"]);
});

test("a name with a comma can be listed", async () => {
  const { termNames } = await design('"mass, kg",x,y\n1,2,0\n3,4,1', { exclude: ["mass", "kg"] });
  expect(termNames).toEqual(["x"]);
});

test("many categories give a sparse matrix with the same entries", async () => {
  const { X, termNames } = await design(
    csv("g,x,y", 6000, (i) => `g${100 + (i % 50)},${2 * i},${Number(i % 3 === 0)}`),
  );
  const entries = (row) =>
    Array.from(X.indices.subarray(X.indptr[row], X.indptr[row + 1]), (j, k) => [
      termNames[j],
      X.data[X.indptr[row] + k],
    ]);
  expect([entries(0), entries(50), entries(5999)]).toEqual([
    [],
    [["x", 100]],
    [
      ["g=g149", 1],
      ["x", 11_998],
    ],
  ]);
});

const THREE = csv("x,kind", 9, (i) => `${i},${"abc"[i % 3]}`);

test("the positive class is the event, against the other one or the rest", async () => {
  expect(await design(THREE, { positive: "a" })).toMatchObject({
    classes: ["not a", "a"],
    y: Int32Array.of(1, 0, 0, 1, 0, 0, 1, 0, 0),
  });
  expect(await design("x,y\n1,-1\n2,+1", { positive: "-1" })).toMatchObject({
    classes: [1, -1],
    y: Int32Array.of(1, 0),
  });
});

test("LIBSVM features are named by index and can be chosen", async () => {
  const { termNames, X } = await design("1 2:5 9:6\n0 4:7 9:8", { exclude: ["c4"] });
  expect([termNames, [...X.indices], [...X.data]]).toEqual([
    ["c2", "c9"],
    [0, 1, 1],
    [5, 6, 8],
  ]);
});

test.each([
  ["no-target", /"sex" \(2 values\)/, csv("sex,x", 9, (i) => `${i % 2},${i}`), {}],
  ["no-such-column", /"z"[\s\S]*"x", "kind"/, THREE, { target: "z" }],
  ["no-such-class", /"d"[\s\S]*"a", "b", "c"/, THREE, { positive: "d" }],
  ["one-class", /class 1/, "x,y\n1,1\n2,1", { target: "y" }],
  ["too-many-classes", /column "x"/, csv("x,y", 40, (i) => `${i / 7},${i % 2}`), { target: "x" }],
  ["stray-word", /row 4, column "x": "12o"/, csv("x,y", 999, (i) => `${i === 2 ? "12o" : i},${i % 2}`), {}],
  [
    "stray-word",
    /row 4, column "y": "l"/,
    csv("x,y", 9, (i) => `${i},${i === 2 ? "l" : i % 2}`),
    { target: "y" },
  ],
  ["stray-word", /"<LOD"/, csv("x,y", 60, (i) => `${i % 3 ? "<LOD" : i},${i % 2}`), {}],
  ["stray-word", /"50 kg"/, csv("x,y", 30, (i) => `${50 + i} kg,${i % 2}`), {}],
  ["stray-word", /"about 0"/, csv("x,y", 30, (i) => `${i % 3 ? i / 4 : `about ${i}`},${i % 2}`), {}],
  ["unusable-column", /column "name"/, PEOPLE, { features: ["name"] }],
  ["too-many-categories", /column "shop".*301/, csv("shop,y", 900, (i) => `s${i % 301},${i % 2}`), {}],
  ["no-complete-rows", /"a" \(2\), "b" \(2\)/, "a,b,y\n1,,0\n,1,1\n2,,1\n,2,0", {}],
  ["no-features", /`exclude`/, THREE, { exclude: ["x"] }],
  ["bad-weight", /row 3, column "n"/, "x,n,y\n1,1,0\n2,-1,1", { weights: "n" }],
  ["bad-option", /column "kind"/, THREE, { features: ["x", "kind"] }],
])("%s says %s", async (code, message, text, options) => {
  await expect(design(text, options)).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

test.each([
  ["no", "Yes"],
  ["control", "Treated"],
  ["9", "10"],
  ["2", "many"],
])("%s comes before %s, in a table as in the library's fit", async (reference, event) => {
  const y = [event, reference, reference, event, event];
  const table = await readTable(`x,y\n${y.map((label, x) => `${x},${label}`).join("\n")}`);
  expect(designMatrix(table, { categorical: ["y"] }).classes.map(String)).toEqual([reference, event]);
  expect(
    fit(
      y.map((_, x) => [x]),
      y,
    ).classes,
  ).toEqual([reference, event]);
});
