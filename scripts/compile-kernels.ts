import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { globSync } from "tinyglobby";

const OUTPUT = "src/kernels/generated/module.ts";
const ARGUMENTS = [
  "src/kernels/assembly/index.ts -O3 --noAssert --runtime stub --use abort= --enable simd,threads",
  "--importMemory --sharedMemory --noExportMemory --initialMemory 16 --maximumMemory 65536",
  "--disableWarning 112 --bindings raw --outFile kernels.wasm",
].flatMap((line) => line.split(" "));

/** Compiles the AssemblyScript kernels to one TypeScript module with their bytes and their signatures. */
export async function compileKernels(): Promise<void> {
  const hash = createHash("sha256").update(ARGUMENTS.join(" "));
  for (const path of globSync("src/kernels/assembly/**/*.ts").sort()) hash.update(readFileSync(path));
  const header = `// Generated from ../assembly (${hash.digest("hex")}).`;
  if (existsSync(OUTPUT) && readFileSync(OUTPUT, "utf8").startsWith(header)) return;

  const { main } = await import("assemblyscript/asc");
  const outputs = new Map<string, string | Uint8Array>();
  const { error } = await main(ARGUMENTS, {
    stderr: process.stderr,
    writeFile: (name, contents) => void outputs.set(name, contents),
  });
  if (error) throw error;

  const signatures = String(outputs.get("kernels.d.ts")).matchAll(/export function (.*)/g);
  const lines = [
    header,
    "export interface Kernels {",
    ...Array.from(signatures, ([, signature]) => `  ${signature}`),
    "}",
    `export const WASM_BASE64: string = "${Buffer.from(outputs.get("kernels.wasm") ?? "").toString("base64")}";`,
  ];
  mkdirSync(dirname(OUTPUT), { recursive: true });
  writeFileSync(OUTPUT, `${lines.join("\n")}\n`);
}
