import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { globSync } from "tinyglobby";
import { describe, expect, inject, test } from "vitest";
import manifest from "../../package.json";
import { temporaryFolder } from "../support/command.js";
import { installInto, npm, run } from "./install.js";

const entries = Object.keys(manifest.exports)
  .filter((entry) => !entry.endsWith(".json"))
  .map((entry) => `thermologit${entry.slice(1)}`);

function checkDemo(folder) {
  const output = npm(["exec", "--no", "--", "thermologit", "demo", "--out", "demo"], folder);
  expect(output).toMatch(/simulated/i);
  for (const name of ["regions.csv", "report.html"])
    expect(globSync(`demo/**/${name}`, { cwd: folder })).toHaveLength(1);
}

async function checkStudio(folder) {
  const words = [
    join("node_modules", "thermologit", manifest.bin.thermologit),
    "studio",
    "--port",
    "0",
    "--no-open",
  ];
  const child = spawn(process.execPath, words, { cwd: folder });
  try {
    const [address] = await once(createInterface(child.stdout), "line");
    expect(await (await fetch(address)).text()).toContain("main.js");
    expect((await fetch(new URL("/main.js", address))).status).toBe(200);
  } finally {
    child.kill();
    await once(child, "close");
  }
}

function checkImports(folder) {
  const imports = entries.map(
    (entry, i) => `import * as entry${i} from "${entry}";\nconsole.log(Object.keys(entry${i}).length > 0);`,
  );
  writeFileSync(join(folder, "entries.js"), imports.join("\n"));
  expect(run(["entries.js"], folder)).toBe("true\n".repeat(entries.length));

  const usage = `
    const model = entry1.fit([[0], [1]], ["no", "yes"], { l2: 1 });
    const labels: string[] = entry1.predict(model, [[2]]);
    // @ts-expect-error: were the types lost, anything would pass.
    entry1.fit([[0]], labels, { l2: "strong" });`;
  writeFileSync(join(folder, "typed.ts"), imports.join("\n") + usage);
  const tsc = resolve("node_modules", "typescript", "bin", "tsc");
  expect(run([tsc, "--noEmit", "--strict", "--module", "nodenext", "typed.ts"], folder)).toBe("");
}

describe("from npm pack", () => {
  const folder = inject("installed");
  test("the demo runs", () => checkDemo(folder));
  test("the studio serves its page", () => checkStudio(folder));
  test("every entry imports, from JavaScript and from TypeScript", () => checkImports(folder));

  test("all of it takes under 54 MB", () => {
    const files = globSync("node_modules/**", { cwd: folder, absolute: true, dot: true });
    const bytes = files.reduce((total, path) => total + statSync(path).size, 0);
    console.log(`Installed size: ${(bytes / 1e6).toFixed(1)} MB in ${files.length} files`);
    expect(bytes).toBeLessThan(54e6);
  });

  test("every dependency is imported", () => {
    const code = globSync("node_modules/thermologit/dist/*.js", { cwd: folder, absolute: true }).map((path) =>
      readFileSync(path, "utf8"),
    );
    expect(
      Object.keys(manifest.dependencies).filter(
        (name) => !code.some((text) => text.includes(`"${name}"`) || text.includes(`"${name}/`)),
      ),
    ).toEqual([]);
  });

  test("what is embedded and not a dependency has its licence's text beside it", () => {
    const notices = readFileSync(
      join(folder, "node_modules", "thermologit", "dist", "THIRD-PARTY-NOTICES.txt"),
      "utf8",
    );
    expect(notices).toMatch(/@resvg\/resvg-wasm [^=]*Mozilla Public License Version 2\.0/);
    expect(notices).toMatch(/^onnxruntime-web /m);
  });

  test("esbuild bundles the whole library for a page without a warning", async () => {
    const stdin = { contents: 'export * from "thermologit";', resolveDir: folder };
    expect((await build({ stdin, bundle: true, write: false, format: "esm" })).warnings).toEqual([]);
  });

  test("thermologit/logistic loads nothing of images, tables or charts", async () => {
    const entryPoints = [join(folder, "node_modules", "thermologit", "dist", "logistic.js")];
    const { metafile } = await build({
      entryPoints,
      bundle: true,
      write: false,
      metafile: true,
      format: "esm",
    });
    // The bundler heads each module's code with its path.
    const modules = Object.keys(metafile.inputs).flatMap(
      (path) => readFileSync(path, "utf8").match(/^\/\/ (src|node_modules)\/.*/gm) ?? [],
    );
    expect(modules.length).toBeGreaterThan(0);
    expect(modules.filter((line) => !/ src\/(logistic|kernels|core)\//.test(line))).toEqual([]);
  });
});

test.skipIf(!existsSync(".git"))(
  "from a git URL, the last commit builds and all of it runs",
  { timeout: 600_000 },
  async () => {
    const folder = temporaryFolder();
    installInto(folder, `git+${pathToFileURL(process.cwd())}`);
    checkDemo(folder);
    await checkStudio(folder);
    checkImports(folder);
  },
);
