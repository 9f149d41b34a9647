import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, createLogger, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { findWeights } from "../../src/batch/weights/folder.js";
import { openBackbone } from "../../src/batch/weights/index.js";
import { WEIGHTS } from "../../src/pretrained/index.js";
import { launchChromium, skipBrowserTests } from "../support/browser.js";
import { temporaryFolder } from "../support/command.js";
import { wavyPicture } from "./pictures.js";
import { describeNetwork } from "./weights.js";

const OPTIONS = { size: 56, blocks: [1] };
const pathOf = (file) => JSON.stringify(fileURLToPath(new URL(file, import.meta.url)));

const FILES = {
  "index.html": '<script type="module" src="./main.js"></script>',
  "features.js": `
    import { loadBackbone } from ${pathOf("../../dist/pretrained.js")};
    import { wavyPicture } from ${pathOf("./pictures.ts")};
    export async function features() {
      const backbone = await loadBackbone(await (await fetch("/weights")).arrayBuffer(), { precision: "float32" });
      return Array.from((await backbone.features(wavyPicture(64, 48), ${JSON.stringify(OPTIONS)})).summary);
    }`,
  "worker.js": 'import { features } from "./features.js"; features().then(postMessage, reportError);',
  "main.js": `
    import { features } from "./features.js";
    window.inPage = features;
    window.inWorker = () => new Promise((resolve, reject) => {
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(message);
    });`,
};

describeNetwork("backbone", "in a browser", () => {
  test.skipIf(skipBrowserTests)(
    "a Vite build gives Node's features, in a plain page and on a worker's threads",
    async () => {
      const root = temporaryFolder();
      for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
      const warnings = [];
      const note = (message) => warnings.push(message);
      const config = {
        root,
        configFile: false,
        customLogger: { ...createLogger("error"), warn: note, warnOnce: note },
      };
      await build(config);
      // The runtime is a chunk of 5 MB, which is loaded only when a network is.
      expect(warnings.filter((warning) => !warning.includes("larger than 500 kB"))).toEqual([]);
      writeFileSync(join(root, "dist/weights"), readFileSync(findWeights(WEIGHTS.backbone, {})));

      const backbone = await openBackbone({ precision: "float32" });
      const expected = Array.from((await backbone.features(wavyPicture(64, 48), OPTIONS)).summary, (value) =>
        expect.closeTo(value, 3),
      );
      await backbone.release();
      const browser = await launchChromium();
      onTestFinished(() => browser.close());
      const isolated = {
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Embedder-Policy": "require-corp",
      };
      for (const [call, headers] of [
        ["inPage()", {}],
        ["inWorker()", isolated],
      ]) {
        const server = await preview({ ...config, preview: { headers, port: 0 } });
        onTestFinished(() => server.close());
        const page = await browser.newPage();
        await page.goto(server.resolvedUrls.local[0]);
        expect(await page.evaluate(call)).toEqual(expected);
      }
    },
  );
});
