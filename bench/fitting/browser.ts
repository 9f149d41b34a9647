import { join } from "node:path";
import { buildSync } from "esbuild";
import { launchChromium } from "../../test/support/browser.js";
import { startTable } from "../harness.js";

const ISOLATED = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
const IN_WORKER = `new Promise((resolve, reject) => {
  const worker = new Worker(URL.createObjectURL(new Blob([source + ";suite.timeFits(scale).then(postMessage)"])));
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = ({ message }) => reject(new Error(message));
})`;

/** `fit` in Chromium: on an ordinary page, which has one thread, and in a worker that may share memory. */
export async function timeInBrowser(scale: number): Promise<void> {
  const entryPoints = [join(import.meta.dirname, "in-browser.ts")];
  const bundle = buildSync({ entryPoints, bundle: true, globalName: "suite", write: false }).outputFiles[0]
    .text;
  const source = `${bundle};const scale = ${scale}`;
  const browser = await launchChromium();
  const measure = async (headers: Record<string, string>, script: string) => {
    const page = await browser.newPage();
    // The page is answered here, so nothing is sent over a network.
    await page.route("**/*", (route) => route.fulfill({ contentType: "text/html", headers, body: "" }));
    await page.goto("http://localhost/");
    const times = await page.evaluate<Record<string, number>>(script);
    await page.close();
    return times;
  };
  try {
    const onPage = await measure({}, `${source};suite.timeFits(scale)`);
    const inWorker = await measure(ISOLATED, `const source = ${JSON.stringify(source)};${IN_WORKER}`);
    const printRow = startTable("Chromium, awkward columns", "Page, ms", "Isolated worker, ms");
    for (const size of Object.keys(onPage))
      printRow(size, onPage[size].toFixed(1), inWorker[size].toFixed(1));
  } finally {
    await browser.close();
  }
}
