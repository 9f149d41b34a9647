import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, createLogger, createServer, preview } from "vite";
import { expect, inject, onTestFinished, test } from "vitest";
import { launchChromium, skipBrowserTests } from "../support/browser.js";

const SCRIPT = `
import { fit, formatXlsx, labelsChart, readFrame, readTable, renderFrame, renderPng } from "thermologit";
import { segmentFrame, simulateScenes, trainSegmenter } from "thermologit/segment";

const { coefficients } = fit([[0], [0], [0], [0], [1], [1], [1], [1]], [0, 0, 0, 1, 0, 1, 1, 1]);
const [unseen, ...examples] = simulateScenes(7, { width: 160, seed: 1 });
const { mask } = segmentFrame(trainSegmenter(examples, { live: true }), unseen.frame);
const count = (test) => mask.indexes.filter((index, i) => test(index, unseen.labels.indexes[i])).length;
const { rows } = await readTable(await formatXlsx([["x", "y"], [1, 2], [3, 4]]));
const { width } = await readFrame(renderFrame(unseen.frame, { bare: true, palette: "white-hot" }));
const chart = await renderPng(labelsChart([1, 2], [0, 1]));
document.title = JSON.stringify({ rows, width, chart: String.fromCharCode(...chart.subarray(1, 4)), slope: coefficients[0][0], iou: count((a, b) => a && b) / count((a, b) => a || b) });`;

const SERVERS = {
  "Vite's development server": async (config) => (await createServer(config)).listen(),
  "a Vite build": async (config) => {
    await build(config);
    return preview(config);
  },
};

test.skipIf(skipBrowserTests).each(Object.keys(SERVERS))(
  "the library runs in a page from %s, with no configuration and no warning",
  async (name) => {
    const root = mkdtempSync(join(inject("installed"), "page-"));
    writeFileSync(join(root, "index.html"), '<script type="module" src="./main.js"></script>');
    writeFileSync(join(root, "main.js"), SCRIPT);
    const warnings = [];
    const note = (message) => warnings.push(message);
    const customLogger = { ...createLogger("error"), warn: note, warnOnce: note };
    const server = await SERVERS[name]({ root, configFile: false, customLogger });
    onTestFinished(() => server.close());
    const browser = await launchChromium();
    onTestFinished(() => browser.close());

    const page = await browser.newPage();
    const failure = new Promise((_, reject) => page.on("pageerror", reject));
    await page.goto(server.resolvedUrls.local[0]);
    await Promise.race([failure, page.waitForFunction(() => document.title, null, { timeout: 90_000 })]);
    const { slope, iou, ...others } = JSON.parse(await page.title());
    expect(others).toEqual({ rows: 2, width: 160, chart: "PNG" });
    // Vite also remarks on any chunk over 500 kB, as the chart renderer is. That is loaded only on demand.
    expect(warnings.filter((warning) => !warning.includes("larger than 500 kB"))).toEqual([]);
    expect(slope).toBeCloseTo(Math.log(9), 6);
    expect(iou).toBeGreaterThan(0.6);
  },
);
