#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { explainFileError } from "../batch/files/file-errors.js";
import { InputError } from "../core/input-error.js";
import { VERSION } from "../core/version.js";
import { needsRelaunch, relaunch } from "./address-limit.js";
import { COMMANDS } from "./commands.js";
import { registerFlags, warn } from "./terminal.js";

const BAD_INPUT = 1;
const BAD_USAGE = 2;

const program = new Command("thermologit")
  .description("Logistic regression for tables, and regions of interest in thermal images.")
  .version(VERSION)
  .showHelpAfterError("Add --help to see how the command is used.")
  .exitOverride();
for (const define of COMMANDS) define(program);
registerFlags(program);

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe once it has seen enough.
  if (error.code === "EPIPE") process.exit();
  const cause = error.code === "ENOSPC" || error.code === "EDQUOT" ? "the disk is full" : error.message;
  warn(`Standard output could not be written: ${cause}.\nMake room, or send the output elsewhere.`);
  process.exit(BAD_INPUT);
});

try {
  await (needsRelaunch() ? relaunch() : program.parseAsync());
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
