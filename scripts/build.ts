import { chmodSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";
import { globSync } from "tinyglobby";
import manifest from "../package.json";
import { compileKernels } from "./compile-kernels.js";
import { embedOnnxRuntime } from "./onnx-runtime.js";
import { writeThirdPartyNotices } from "./third-party-notices.js";

await compileKernels();
await embedOnnxRuntime();

const libraries = globSync("src/*/index.ts")
  .map((path) => ({ in: path, out: basename(dirname(path)) }))
  .filter(({ out }) => `./${out}` in manifest.exports);
const workers = globSync("src/**/*.worker.ts").map((path) => ({ in: path, out: basename(path, ".ts") }));

const embeddedCodecs: Plugin = {
  name: "embedded-codecs",
  setup({ onResolve, onLoad }) {
    // A dependency's WebAssembly is embedded, though its script is imported.
    onResolve({ filter: /\.wasm$/ }, ({ path }) => ({ path: fileURLToPath(import.meta.resolve(path)) }));
    // The JPEG-LS decoder would use these to find its WebAssembly, but is handed the bytes.
    onResolve({ filter: /^(fs|path)$/ }, ({ path }) => ({ path, namespace: "unused" }));
    onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
  },
};

for (const path of globSync("dist/*.js")) rmSync(path);

// One flat folder, so that any chunk finds a worker's file beside itself. Dependencies stay imports. Only
// WebAssembly and a font are embedded, since no one way of loading a file suits both Node and every bundler.
const main = await build({
  metafile: true,
  entryPoints: [
    { in: "src/index.ts", out: "index" },
    ...libraries,
    ...workers,
    { in: "src/cli/main.ts", out: "cli" },
  ],
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "browser",
  target: "es2023",
  external: ["node:*", ...Object.keys(manifest.dependencies)],
  loader: { ".wasm": "binary", ".ttf": "binary" },
  plugins: [embeddedCodecs],
  define: { __dirname: '""' },
  logLevel: "warning",
});
chmodSync("dist/cli.js", 0o755);

// The studio's page, which its server finds beside the chunks.
const page = await build({
  metafile: true,
  entryPoints: ["main.tsx", "index.html", "icon.svg"].map((name) => `src/studio/page/${name}`),
  outdir: "dist/studio",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  loader: { ".html": "copy", ".svg": "copy" },
  logLevel: "warning",
});

writeThirdPartyNotices(
  [main.metafile, page.metafile],
  ["node_modules/onnxruntime-web"],
  "dist/THIRD-PARTY-NOTICES.txt",
);
