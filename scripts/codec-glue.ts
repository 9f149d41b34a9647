import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { Plugin } from "esbuild";

/** What three codecs need to run from one bundle in both Node and browsers. */
export const codecGlue: Plugin = {
  name: "codec-glue",
  setup(build) {
    // Emscripten's code for finding the WebAssembly is never needed: the codecs are handed its bytes.
    // Left in, it calls `require` in an ES module, and sends a user's bundler after a missing file.
    build.onLoad({ filter: /(charlswasm_decode|mozjpeg_dec)\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8"))
        .replaceAll("if(ENVIRONMENT_IS_NODE){", "if(false){")
        .replaceAll('new URL("mozjpeg_dec.wasm",import.meta.url).href', '""')
        .replace(/if\(false\)\{var fs=require\("fs"\);var nodePath=require\("path"\);/, "if(false){"),
    }));

    // bmp-ts uses Node's global Buffer. It gets the package of that name, which would pass for Node's module.
    build.onLoad({ filter: /bmp-ts.*decoder\.js$/ }, async ({ path }) => ({
      contents: `import { Buffer } from "buffer/index.js";\n${await readFile(path, "utf8")}`,
    }));
    build.onResolve({ filter: /^buffer\/index\.js$/ }, ({ path }) => ({
      path: fileURLToPath(import.meta.resolve(path)),
    }));
  },
};
