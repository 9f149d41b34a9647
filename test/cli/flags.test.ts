import { Command } from "commander";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands.js";
import { inFlags, registerFlags } from "../../src/cli/terminal.js";

const program = new Command();
for (const define of COMMANDS) define(program);
registerFlags(program);

test.each([
  ["Lower `learningRate`.", "Lower --learning-rate."],
  ['Set `unit: "celsius"`.', "Set --unit celsius."],
  ["Set `missing: -999`.", "Set --missing=-999."],
  ["Set `header: false` or `firth: true`.", "Set --no-header or --firth."],
  ["Set `letterCase`.", "Set --case."],
  ["Call `fitTable` or `constructor`.", "Call `fitTable` or `constructor`."],
])("the library's %j is said in flags", (message, expected) => {
  expect(inFlags(message)).toBe(expected);
});
