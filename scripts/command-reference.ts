import { Command } from "commander";
import { COMMANDS } from "../src/cli/commands.js";

const INTRODUCTION = `# Commands

This page is what \`thermologit COMMAND --help\` prints; \`npm run docs\` writes it.

Results go to standard output, progress and warnings to standard error.

The exit code is 0 when all is done (a fit's status, whichever it is, is a result), 1 for bad input or if some files
failed, and 2 for bad usage.
`;

export function commandReference(): string {
  const program = new Command("thermologit");
  for (const define of COMMANDS) define(program);
  const sections = program.commands.map((command) => {
    let help = "";
    command
      .configureOutput({
        writeOut: (text) => {
          help += text;
        },
        getOutHelpWidth: () => 100,
        getOutHasColors: () => false,
      })
      .outputHelp();
    return `## ${command.name()}\n\n\`\`\`text\n${help.trimEnd()}\n\`\`\`\n`;
  });
  return [INTRODUCTION, ...sections].join("\n");
}
