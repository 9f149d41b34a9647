import { readFileSync } from "node:fs";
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
    // The second project packs and installs the package, which takes a minute and needs the registry.
    projects: [
      {
        extends: true,
        test: { name: "source", include: ["test/**/*.test.ts"], exclude: ["test/installed/**"] },
      },
      {
        extends: true,
        test: {
          name: "installed",
          include: ["test/installed/*.test.ts"],
          globalSetup: "test/installed/install.ts",
        },
      },
    ],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    server: { deps: { inline: [/\.(wasm|ttf)$/] } },
  },
});
