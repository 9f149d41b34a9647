#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { explainFileError } from "../batch/file-errors.js";
import { InputError } from "../core/input-error.js";
import { VERSION } from "../core/version.js";
import { COMMANDS } from "./commands.js";
import { warn } from "./terminal.js";

const BAD_INPUT = 1;
const BAD_USAGE = 2;

const program = new Command("thermologit")
  .description("Logistic regression for tables, and regions of interest in thermal images.")
  .version(VERSION)
  .showHelpAfterError("Add --help to see how the command is used.")
  .exitOverride();
for (const define of COMMANDS) define(program);

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (thrown) {
  const error = explainFileError(thrown);
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
  } else if (error instanceof InputError) {
    warn(error.message);
    process.exitCode = BAD_INPUT;
  } else {
    throw error;
  }
}
