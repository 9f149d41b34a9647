import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const COMMAND = join(import.meta.dirname, "..", "dist", "cli.js");

function setting(name: string, meaning: string): string | undefined {
  if (!process.env[name]) console.log(`${name} (${meaning}) is not set: what needs it is left out.`);
  return process.env[name] || undefined;
}

export function dataFolder(): string | undefined {
  return setting("THERMOLOGIT_DATA", "the folder of real data");
}

export function peerPython(): string | undefined {
  return setting("THERMOLOGIT_PYTHON", "a Python with the peers of bench/peers/environment.yml");
}

export function peerScript(name: string): string {
  return join(import.meta.dirname, "peers", name);
}

/** Runs a program to its end. Any exit code but 0 is an error, so a failure is never timed as a result. */
export function runProgram(program: string, words: readonly string[]): { output: string; seconds: number } {
  const start = performance.now();
  const result = spawnSync(program, words, { encoding: "utf8", maxBuffer: 2 ** 30 });
  const seconds = (performance.now() - start) / 1000;
  if (result.status !== 0) throw new Error(`${program} ${words.join(" ")}\n${result.error ?? result.stderr}`);
  return { output: result.stdout, seconds };
}

export function runCommand(...words: string[]): { output: string; seconds: number } {
  return runProgram(process.execPath, [COMMAND, ...words]);
}

/** Where Linux has its own count, that is used: `maxRSS` there starts from the parent's. */
const PRINT_PEAK = `import { existsSync, readFileSync } from "node:fs";
const status = () => existsSync("/proc/self/status") ? readFileSync("/proc/self/status", "utf8") : "";
process.on("exit", () => console.log(/VmHWM:\\s*(\\d+)/.exec(status())?.[1] ?? process.resourceUsage().maxRSS));`;

/** Runs the command, and gives its time and the most memory that it held, threads included. */
export function measureCommand(...words: string[]): { seconds: number; megabytes: number } {
  const preload = `data:text/javascript,${encodeURIComponent(PRINT_PEAK)}`;
  const { output, seconds } = runProgram(process.execPath, ["--import", preload, COMMAND, ...words]);
  return { seconds, megabytes: Number(output.trim().split("\n").at(-1)) / 1024 };
}

export async function inTemporaryFolder<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "thermologit-bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Prints a Markdown table's head, and returns the function that prints a row as soon as it is measured. */
export function startTable(...headings: string[]): (...cells: (string | number)[]) => void {
  const printRow = (...cells: (string | number)[]) => console.log(`| ${cells.join(" | ")} |`);
  console.log();
  printRow(...headings);
  printRow(...headings.map(() => "---"));
  return printRow;
}
