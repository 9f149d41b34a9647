import type { Command } from "commander";
import { defineConvert } from "./convert/command.js";
import { defineInfo } from "./info/command.js";

/** In the order that `--help` lists them. A definition loads its action's code only when it runs. */
export const COMMANDS: readonly ((program: Command) => void)[] = [defineInfo, defineConvert];
