import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { openThermal } from "thermologit/thermal";
import { globSync } from "tinyglobby";
import { launchChromium } from "../../test/support/browser.js";
import { dataFolder, inTemporaryFolder, startTable } from "../harness.js";
import { type Inputs, timeJobs } from "../library/jobs.js";
import { trainedModel } from "../segmentation-sets.js";

type Times = Awaited<ReturnType<typeof timeJobs>>;

/** The library's calls in Node and on a page in Chromium, on small inputs and on ten times larger ones. */
export async function run(): Promise<void> {
  const data = dataFolder();
  const inputs: Inputs = data
    ? { files: await cameraFiles(data), model: await defaultModel(data) }
    : { files: {} };
  const [node, page] = [await timeJobs(inputs), await timeInChromium(inputs)];
  const shown = (milliseconds: number) => milliseconds.toFixed(milliseconds < 10 ? 2 : 0);

  const printJob = startTable("Milliseconds", "Node", "Node, × 10", "Chromium", "Chromium, × 10");
  for (const name of Object.keys(node.small))
    printJob(name, ...[node.small, node.large, page.small, page.large].map((times) => shown(times[name])));
  const printFile = startTable("Milliseconds to open a file and read a frame", "Node", "Chromium");
  for (const name of Object.keys(node.files))
    printFile(name, shown(node.files[name]), shown(page.files[name]));
}

/** Of each format, the file with the smallest frames and the one with the largest. */
async function cameraFiles(data: string): Promise<Inputs["files"]> {
  const files = [];
  for (const path of globSync("cameras/*/*", { cwd: data, absolute: true }).sort()) {
    const bytes = readFileSync(path);
    const { format, width, height } = await openThermal(bytes);
    files.push({ format, name: `${format}, ${width} × ${height}`, pixels: width * height, bytes });
  }
  files.sort((a, b) => a.format.localeCompare(b.format) || a.pixels - b.pixels);
  const ends = files.filter(
    ({ format }, i, all) => all[i - 1]?.format !== format || all[i + 1]?.format !== format,
  );
  return Object.fromEntries(ends.map(({ name, bytes }) => [name, bytes.toString("base64")]));
}

function defaultModel(data: string): Promise<string> {
  return inTemporaryFolder((scratch) =>
    readFileSync(trainedModel(data, scratch, "udder", "default").path, "utf8"),
  );
}

async function timeInChromium(inputs: Inputs): Promise<Times> {
  const entryPoints = [join(import.meta.dirname, "..", "library", "jobs.ts")];
  const [{ text }] = buildSync({
    entryPoints,
    bundle: true,
    globalName: "suite",
    write: false,
    logLevel: "error",
  }).outputFiles;
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    return await page.evaluate<Times>(`${text};suite.timeJobs(${JSON.stringify(inputs)})`);
  } finally {
    await browser.close();
  }
}
