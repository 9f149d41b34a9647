import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export function run(words, cwd) {
  const { status, stdout, stderr } = spawnSync(process.execPath, words, {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(`${words.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

/** Through npm's own script, since `npm` is a shell script on Windows. */
export const npm = (words, cwd) => run([process.env.npm_execpath, ...words], cwd);

export function installInto(folder, specifier) {
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  npm(["install", "--prefer-offline", specifier], folder);
}

/** Packs the checkout, and installs it in an empty folder outside it for all these tests. */
export default function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), "thermologit-installed-"));
  npm(["pack", "--pack-destination", folder], project.config.root);
  installInto(folder, `./${readdirSync(folder)[0]}`);
  project.provide("installed", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
