import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "./support/command.js";

const TSX = ["node_modules/tsx/dist/cli.mjs", "--tsconfig", "examples/tsconfig.json"];
const runExample = (name, ...words) =>
  execFileSync(process.execPath, [...TSX, `examples/${name}.ts`, ...words], {
    encoding: "utf8",
    env: { ...process.env, FORCE_COLOR: "0" },
  });

test("the examples make every picture of the tutorial and the page on plots, as SVG and PNG", () => {
  const folder = temporaryFolder();
  expect(runExample("iris", folder)).toMatch(/setosa below 0\.71\d cm/);
  runExample("two-features", folder);
  const pages = ["tutorial", "plots"].map((page) => readFileSync(`docs/${page}.md`, "utf8")).join("");
  const shown = Array.from(pages.matchAll(/images\/([\w-]+)\.svg/g), ([, name]) => name);
  expect(readdirSync(folder).sort()).toEqual(shown.flatMap((name) => [`${name}.png`, `${name}.svg`]).sort());
});

test("the two-feature example reads the file that is named", () => {
  const folder = temporaryFolder();
  // Each feature is 1 in a group of its own, so the optimum is made of the groups' log-odds.
  const groups = { "0 0": "01", "1\t0": "011", "0  1": "0001" };
  const lines = Object.entries(groups).flatMap(([x, labels]) => [...labels].map((y) => `${x} ${y}\r\n`));
  writeFileSync(join(folder, "points.txt"), lines.join(""));
  const output = runExample("two-features", folder, "--data", join(folder, "points.txt"));
  const optimum = output
    .match(/optimum: +(.*)/)[1]
    .split(" ")
    .map(Number);
  expect(optimum).toEqual([0, Math.LN2, -Math.log(3)].map((value) => expect.closeTo(value, 8)));
});
