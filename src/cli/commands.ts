import type { Command } from "commander";

/** In the order that `--help` lists them. A definition loads its action's code only when it runs. */
export const COMMANDS: readonly ((program: Command) => void)[] = [];
