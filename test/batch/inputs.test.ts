import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openOutputFolder, writeInto } from "../../src/batch/files/output-folder.js";
import { foldName, nameInputs } from "../../src/batch/inputs/input-names.js";
import { listInputs } from "../../src/batch/inputs/list-inputs.js";
import { folderWith, npy, runStudy, square, writeFiles } from "./study.js";

const empties = (...names) => folderWith(Object.fromEntries(names.map((name) => [name, ""])));
const stems = (folder, ...inputs) =>
  Array.from(listInputs(inputs.map((input) => join(folder, input))), ({ stem }) => stem);

test("names mirror the path below the input folder, in the order in which people count", () => {
  const folder = empties("day10/a.jpg", "day2/IR10.JPG", "day2/IR9.jpg", "été 1.png");
  expect(stems(folder, ".")).toEqual(["day2/IR9", "day2/IR10", "day10/a", "été 1"]);
  expect(stems(folder, "day2/IR9.jpg")).toEqual(["IR9"]);
});

test("equal stems keep their extension, and equal names in two inputs their folder", () => {
  const folder = empties("x/a.jpg", "x/a.tif", "x/b.jpg", "y/b.jpg", "z/c.jpg", "v/a.seq", "v/a/000001.png");
  expect(stems(folder, "x")).toEqual(["a.jpg", "a.tif", "b"]);
  expect(stems(folder, "y", "z")).toEqual(["b", "c"]);
  expect(stems(folder, "x/b.jpg", "y")).toEqual(["x/b", "y/b"]);
  expect(stems(folder, "v")).toEqual(["a.seq", "a/000001"]);
  expect(stems(folder, "y", "y/b.jpg")).toEqual(["b"]);
});

test("no two inputs get names that a file system could take for one", () => {
  const part = fc.constantFrom("a", "A", "a.jpg", "a.jpg~2", "é", "e\u0301");
  const file = fc.tuple(part, fc.constantFrom("", ".jpg", ".JPG", ".png")).map((parts) => parts.join(""));
  const property = fc.property(fc.uniqueArray(file, { minLength: 1 }), (files) => {
    const named = nameInputs(files.map((name) => ({ path: name, root: "/", file: name })));
    expect(new Set(named.map(({ stem }) => foldName(stem))).size).toBe(files.length);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("stray files and labels are no inputs, but matrices and oddly named images are", () => {
  const matrix = "21,5;22,0;23,1\n".repeat(3);
  const folder = folderWith({
    ...Object.fromEntries(
      [".DS_Store", "._a.jpg", "Thumbs.db", "__MACOSX/a.jpg", "a.jpg"].map((name) => [name, "x"]),
    ),
    ...{
      "notes.txt": "Cow 12 was at 38.5 on 2024-05-01\n",
      "animals.csv": "file,age,kg,day\na.jpg,3,410,1\n",
    },
    ...{ "labels/a.png": "", "drawn/classes.txt": "1 cow", "drawn/a.png": "", "mine/a.png": "" },
    ...{
      "m.txt": `Title\n${matrix}`,
      "wide.csv": Buffer.from(`\ufeff${matrix}`, "utf16le"),
      odd: npy(square(30)),
    },
  });
  const strays = [];
  const inputs = listInputs([folder], { labels: join(folder, "mine"), onNote: (note) => strays.push(note) });
  expect(Array.from(inputs, ({ file }) => file)).toEqual(["a.jpg", "m.txt", "odd", "wide.csv"]);
  expect(strays).toEqual([expect.stringMatching(/^Left out 3 files.*Thumbs.db.*animals.csv.*notes.txt/)]);
  // What a shell makes of `*`.
  expect(stems(folder, "a.jpg", "notes.txt", "labels")).toEqual(["a"]);
});

test("the tool's own output is left out, unless it is all that a named folder has", async () => {
  const folder = folderWith({ "study/a.npy": npy(square(30)) });
  await runStudy(folder, { out: join(folder, "study"), outputs: ["masks", "overlays", "table"] });
  writeInto(openOutputFolder(join(folder, "study", "converted")), "b.tif", "converted");
  expect(stems(folder, "study")).toEqual(["a"]);
  expect(stems(folder, "study/**/*")).toEqual(["a"]);
  expect(stems(folder, "study/converted")).toEqual(["b"]);
  writeFiles(folder, { "study/converted/mine.jpg": "" });
  expect(stems(folder, "study")).toEqual(["a", "converted/mine"]);
});

test("a pattern picks files or folders, and brackets in a real name are no pattern", () => {
  const folder = empties("run [1]/day1/a.jpg", "run [1]/day1/b.png", "run [1]/day2/a.jpg", "run [1]/c.jpg");
  expect(stems(folder, "run [1]/*/*.jpg")).toEqual(["day1/a", "day2/a"]);
  expect(stems(folder, "run [1]/day*")).toEqual(["day1/a", "day1/b", "day2/a"]);
  expect(stems(folder, "run [1]/c.jpg")).toEqual(["c"]);
  expect(() => stems(folder, "*.seq")).toThrow("no image matches this pattern");
  expect(() => stems(folder, "missing")).toThrow(/missing: there is no such file or folder/);
});

test("a link that leads back up is not followed for ever", () => {
  const folder = empties("day/a.jpg");
  symlinkSync(folder, join(folder, "day", "up"), "junction");
  expect(stems(folder, ".")).toEqual(["day/a"]);
});
