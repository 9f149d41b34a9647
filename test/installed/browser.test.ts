import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, createServer, preview } from "vite";
import { expect, inject, onTestFinished, test } from "vitest";
import { launchChromium, skipBrowserTests } from "../support/browser.js";

const SCRIPT = `
import { fit } from "thermologit/logistic";
import { segmentFrame, simulateScenes, trainSegmenter } from "thermologit/segment";

const { coefficients } = fit([[0], [0], [0], [0], [1], [1], [1], [1]], [0, 0, 0, 1, 0, 1, 1, 1]);
const [unseen, ...examples] = simulateScenes(7, { width: 160, seed: 1 });
const { mask } = segmentFrame(trainSegmenter(examples, { live: true }), unseen.frame);
const count = (test) => mask.indexes.filter((index, i) => test(index, unseen.labels.indexes[i])).length;
document.title = JSON.stringify({ slope: coefficients[0][0], iou: count((a, b) => a && b) / count((a, b) => a || b) });`;

const SERVERS = {
  "Vite's development server": async (config) => (await createServer(config)).listen(),
  "a Vite build": async (config) => {
    await build(config);
    return preview(config);
  },
};

test.skipIf(skipBrowserTests).each(Object.keys(SERVERS))(
  "fitting and segmenting run in a page from %s, with no configuration",
  async (name) => {
    const root = mkdtempSync(join(inject("installed"), "page-"));
    writeFileSync(join(root, "index.html"), '<script type="module" src="./main.js"></script>');
    writeFileSync(join(root, "main.js"), SCRIPT);
    const server = await SERVERS[name]({ root, configFile: false, logLevel: "error" });
    onTestFinished(() => server.close());
    const browser = await launchChromium();
    onTestFinished(() => browser.close());

    const page = await browser.newPage();
    const failure = new Promise((_, reject) => page.on("pageerror", reject));
    await page.goto(server.resolvedUrls.local[0]);
    await Promise.race([failure, page.waitForFunction(() => document.title, null, { timeout: 90_000 })]);
    const { slope, iou } = JSON.parse(await page.title());
    expect(slope).toBeCloseTo(Math.log(9), 6);
    expect(iou).toBeGreaterThan(0.6);
  },
);
