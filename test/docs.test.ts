import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import manifest from "../package.json";
import { commandReference } from "../scripts/command-reference.js";

const read = (path) => readFileSync(path, "utf8");

test("the command reference is what --help prints (npm run docs writes it)", () => {
  expect(read("docs/commands.md")).toBe(commandReference());
});

test.each(["README.md", ...globSync("docs/**/*.md")])("every link of %s leads to a file", (page) => {
  const targets = Array.from(read(page).matchAll(/\]\((?!https?:)([^)#\s]+)/g), ([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});

const entries = Object.keys(manifest.exports).filter((entry) => /^\.\/\w+$/.test(entry));

test.each(entries)("the API reference names all that %s exports", async (entry) => {
  const names = Object.keys(await import(`../src/${entry.slice(2)}/index.ts`));
  const reference = read(`docs/api/${entry.slice(2)}.md`);
  expect(names.filter((name) => !new RegExp(`\`${name}\\b`).test(reference))).toEqual([]);
});
