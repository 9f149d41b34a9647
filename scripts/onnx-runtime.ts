import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const OUTPUT = "src/pretrained/generated/runtime.ts";
const SOURCE = dirname(fileURLToPath(import.meta.resolve("onnxruntime-web")));

/**
 * Copies the 4 MB that we need of onnxruntime-web's 145 MB into one TypeScript module. Its scripts go in as
 * text: they look for their own files and start their own threads, which no two bundlers treat alike.
 */
export async function embedOnnxRuntime(): Promise<void> {
  const hash = createHash("sha256")
    .update(readFileSync(`${SOURCE}/../package.json`))
    .update(readFileSync(fileURLToPath(import.meta.url)));
  const header = `// Generated from onnxruntime-web (${hash.digest("hex")}).`;
  if (existsSync(OUTPUT) && readFileSync(OUTPUT, "utf8").startsWith(header)) return;

  const texts = {
    PAGE_SCRIPT: readFileSync(`${SOURCE}/ort.wasm.bundle.min.mjs`, "utf8"),
    NODE_SCRIPT: await nodeScript(),
    NODE_GLUE: nodeGlue(),
    WASM_GZIP_BASE64: gzipSync(readFileSync(`${SOURCE}/ort-wasm-simd-threaded.wasm`)).toString("base64"),
  };
  const lines = Object.entries(texts).map(
    ([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};`,
  );
  mkdirSync(dirname(OUTPUT), { recursive: true });
  writeFileSync(OUTPUT, `${[header, ...lines].join("\n")}\n`);
}

// Node runs both scripts from `data:` URLs, where `createRequire` needs some real path in place of theirs.
async function nodeScript(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`${SOURCE}/ort.node.min.mjs`],
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    platform: "node",
    define: { "import.meta.url": "process.execPath" },
  });
  return outputFiles[0].text;
}

function nodeGlue(): string {
  const original = readFileSync(`${SOURCE}/ort-wasm-simd-threaded.mjs`, "utf8");
  const withRequire = replaceOnce(original, /(require=\w+)\(import\.meta\.url\)/, "$1(process.execPath)");
  // A global `Worker` would make other libraries take Node for a browser.
  return replaceOnce(withRequire, /global\.Worker=/, "var Worker=");
}

function replaceOnce(text: string, pattern: RegExp, replacement: string): string {
  if (!pattern.test(text)) throw new Error(`onnxruntime-web has changed: ${pattern} is not in its glue.`);
  return text.replace(pattern, replacement);
}
