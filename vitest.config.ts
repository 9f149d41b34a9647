import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vitest/config";

/** Gives tests the meaning that the build's `binary` loader gives to importing a codec or a font. */
const embedBinaries: Plugin = {
  name: "embed-binaries",
  enforce: "pre",
  load(path) {
    if (!/\.(wasm|ttf)$/.test(path)) return null;
    return `export default new Uint8Array(Buffer.from("${readFileSync(path, "base64")}", "base64"));`;
  },
};

export default defineConfig({
  plugins: [embedBinaries],
  test: {
    projects: [
      {
        extends: true,
        test: { name: "source", include: ["test/**/*.test.ts"], exclude: ["test/installed/**"] },
      },
      // The readers' and writers' tests once more, with each entry point replaced by its built file.
      {
        extends: true,
        resolve: {
          alias: [{ find: /^.*\/src\/(\w+)\/index\.js$/, replacement: `${import.meta.dirname}/dist/$1.js` }],
        },
        test: {
          name: "built",
          include: ["test/{table,thermal,labels,regions}/*.test.ts"],
          // These run the built command or a browser anyway.
          exclude: ["**/{commands,browser}*.test.ts"],
          server: { deps: { external: [/\/dist\/[^/]+\.js$/] } },
        },
      },
      // This one packs and installs the package, which takes a minute and needs the registry.
      {
        extends: true,
        test: {
          name: "installed",
          include: ["test/installed/*.test.ts"],
          globalSetup: "test/installed/install.ts",
        },
      },
    ],
    // Tests download no weights, and keep the command's record of the files that it wrote apart from the user's.
    env: { HF_HUB_OFFLINE: "1", XDG_STATE_HOME: join(tmpdir(), "thermologit-test-state") },
    testTimeout: 120_000,
    hookTimeout: 180_000,
    server: { deps: { inline: [/\.(wasm|ttf)$/] } },
  },
});
