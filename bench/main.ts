import { cpus } from "node:os";
import { basename } from "node:path";
import { globSync } from "tinyglobby";

// Each file in suites/ exports `run(arguments)`. Usage: npm run bench -- [SUITE [ARGUMENT...]]
const suites = globSync("suites/*.ts", { cwd: import.meta.dirname })
  .map((path) => basename(path, ".ts"))
  .sort();
const [chosen, ...rest] = process.argv.slice(2);
if (chosen && !suites.includes(chosen)) {
  console.error(`There is no suite "${chosen}". Choose from: ${suites.join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
for (const name of chosen ? [chosen] : suites) {
  console.log(`\n## ${name}\n`);
  const suite: { run(words: string[]): Promise<void> } = await import(`./suites/${name}.ts`);
  await suite.run(rest);
}
