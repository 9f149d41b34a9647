import { Command } from "commander";
import { COMMANDS } from "../src/cli/commands.js";

const INTRODUCTION = `# Commands

This page is what \`thermologit COMMAND --help\` prints; \`npm run docs\` writes it.

Results go to standard output, progress and warnings to standard error.

| Exit code | Meaning |
| --- | --- |
| 0 | All done. A fit's status, whichever it is, is a result |
| 1 | Bad input, or some files failed |
| 2 | Bad usage |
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
