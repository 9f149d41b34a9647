import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

/**
 * Two codecs come with Emscripten's code for finding their WebAssembly, which is never needed: they are handed
 * its bytes. Left in, it calls `require` in an ES module, and sends a user's bundler after a missing file.
 */
export const codecGlue: Plugin = {
  name: "codec-glue",
  setup(build) {
    build.onLoad({ filter: /(charlswasm_decode|mozjpeg_dec)\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8"))
        .replaceAll("if(ENVIRONMENT_IS_NODE){", "if(false){")
        .replaceAll('new URL("mozjpeg_dec.wasm",import.meta.url).href', '""')
        .replace(/if\(false\)\{var fs=require\("fs"\);var nodePath=require\("path"\);/, "if(false){"),
    }));
  },
};
