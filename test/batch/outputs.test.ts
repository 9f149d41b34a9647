import { spawnSync } from "node:child_process";
import { appendFileSync, linkSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeAtomically } from "../../src/batch/files/atomic-file.js";
import { journalPath } from "../../src/batch/files/journal.js";
import { checkOutput, writeOutput } from "../../src/batch/files/output-file.js";
import { openOutputFolder, writeInto } from "../../src/batch/files/output-folder.js";
import { formatColumns } from "../../src/cli/terminal.js";
import { folderWith, writeFiles } from "./study.js";

const fails = (code) => expect.objectContaining({ code });

test("a write that breaks off leaves the old file and no litter", () => {
  const folder = folderWith({ "a.txt": "old" });
  function* failing() {
    yield "new";
    throw Object.assign(new Error(), { code: "ENOSPC" });
  }
  expect(() => writeAtomically(join(folder, "a.txt"), failing())).toThrow(/a\.txt: there is no room/);
  expect(readdirSync(folder)).toEqual(["a.txt"]);
  expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe("old");
});

test("a named output replaces an earlier one, but no input under any name and nobody else's file", () => {
  const model = '{"format":"thermologit-segmenter"}';
  const folder = folderWith({
    "model.json": model,
    "notes.json": '{"about":"thermologit"}',
    "in.json": model,
  });
  linkSync(join(folder, "in.json"), join(folder, "link.json"));
  const write = (name) => () => writeOutput(join(folder, name), "new", { inputs: [join(folder, "in.json")] });
  expect(write("link.json")).toThrow(fails("output-is-input"));
  expect(write("notes.json")).toThrow(fails("output-exists"));
  expect(write(".")).toThrow(fails("EISDIR"));
  write("model.json")();
  expect(readFileSync(join(folder, "model.json"), "utf8")).toBe("new");
});

test("an output that was edited since is kept, whatever its format", () => {
  for (const text of ["probability\n0.5\n", '{"format":"thermologit-segmenter"}']) {
    const path = join(folderWith({}), "output");
    for (const version of [`${text} `, text]) writeOutput(path, version, { inputs: [] });
    appendFileSync(path, "checked by hand");
    expect(() => writeOutput(path, text, { inputs: [] })).toThrow(fails("output-exists"));
    expect(readFileSync(path, "utf8")).toBe(`${text}checked by hand`);
  }
});

test("a table that there is no record of may be written again only if it stays the same", () => {
  const path = join(folderWith({ "a.csv": "probability\n0.5\n" }), "a.csv");
  writeOutput(path, ["probability\n", "0.5\n"], { inputs: [] });
  expect(() => writeOutput(path, "probability\n0.6\n", { inputs: [] })).toThrow(fails("output-exists"));
});

test("a file where the output's folder should be is noticed before the work", () => {
  const folder = folderWith({ "a.txt": "text" });
  expect(() => checkOutput(join(folder, "a.txt", "model.json"), { inputs: [] })).toThrow(fails("ENOTDIR"));
});

test("a write clears away the drafts of dead processes, and leaves those of live ones", () => {
  const { pid: dead } = spawnSync(process.execPath, ["--version"]);
  const live = `.a.txt.${process.ppid}-0.part`;
  const [recent, old] = [`.b.txt.${dead}-0.part`, `.c.txt.${dead}-0.part`];
  const folder = folderWith({ [`.a.txt.${dead}-0.part`]: "", [live]: "", [recent]: "", [old]: "" });
  utimesSync(join(folder, old), 1000, 1000);
  writeAtomically(join(folder, "a.txt"), "new");
  // Another machine may still be writing the recent one.
  expect(readdirSync(folder).sort()).toEqual([live, recent, "a.txt"]);
});

test("an output folder replaces only its own unedited files, even after its journal was cut short", () => {
  const folder = folderWith({ "theirs.txt": "theirs" });
  const write = (name, text) => writeInto(openOutputFolder(folder), name, text);
  write("edited.txt", "one");
  appendFileSync(journalPath(folder), "cut");
  write("ours.txt", "one");
  const opened = openOutputFolder(folder);
  for (const text of ["one and a half", "two"]) writeInto(opened, "ours.txt", text);
  writeFiles(folder, { "edited.txt": "edited" });
  expect(() => write("theirs.txt", "two")).toThrow(fails("output-exists"));
  expect(() => write("edited.txt", "two")).toThrow(fails("output-exists"));
  const texts = ["ours", "theirs", "edited"].map((name) => readFileSync(join(folder, `${name}.txt`), "utf8"));
  expect(texts).toEqual(["two", "theirs", "edited"]);
});

test("a terminal table aligns numbers, and spells out control characters", () => {
  expect(
    formatColumns([
      ["a\x1b", "1"],
      ["b", "20"],
    ]),
  ).toBe("a\\u001b   1\nb        20");
});
