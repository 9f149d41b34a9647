import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Chart, renderPng, renderSvg } from "thermologit/plot";

/** Writes each chart as NAME.svg and NAME.png, to a new temporary folder unless one is named. */
export async function saveCharts(chosen: string | undefined, charts: Record<string, Chart>): Promise<void> {
  const folder = chosen ?? mkdtempSync(join(tmpdir(), "thermologit-example-"));
  mkdirSync(folder, { recursive: true });
  for (const [name, chart] of Object.entries(charts)) {
    const svg = await renderSvg(chart);
    writeFileSync(join(folder, `${name}.svg`), svg);
    writeFileSync(join(folder, `${name}.png`), await renderPng(svg));
  }
  console.log(`The pictures are in ${folder}`);
}
