// Makes docs/pictures/studio.png from the demo scenes, with simulated strokes. Build, run `thermologit weights`, then:
// npx tsx --tsconfig bench/tsconfig.json scripts/picture-studio.ts
import { join } from "node:path";
import { simulateScenes } from "thermologit/segment";
import { inTemporaryFolder } from "../bench/harness.js";
import { launchStudio, screenPoints, settled } from "../bench/studio/drive.js";
import { paintCorrection, paintFromTruth } from "../bench/studio/strokes.js";
import { seededRandom } from "../src/core/random.js";
import { DEMO_SCENES } from "../src/studio/demo.js";
import { launchChromium } from "../test/support/browser.js";

const PICTURE = join(import.meta.dirname, "..", "docs", "pictures", "studio.png");
const CORRECTIONS = 3;

await inTemporaryFolder(async (cwd) => {
  const browser = await launchChromium();
  const studio = await launchStudio(["--port", "0", "--no-open"], { cwd });
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    page.setDefaultTimeout(120_000);
    await page.goto(studio.address);
    await page.locator(".suggestions .thumbnail").first().waitFor();
    await page.getByRole("button", { name: "Rename region" }).click();
    await page.keyboard.type("hand\n");
    await page.getByRole("slider", { name: "Size" }).fill("11");
    await page.getByRole("button", { name: "Fill" }).click();
    const random = seededRandom(1);
    for (const [number, { labels }] of simulateScenes(DEMO_SCENES.count, DEMO_SCENES).slice(0, 4).entries()) {
      if (number > 0) await page.keyboard.press("ArrowDown");
      await paintFromTruth(page, labels, [0, 1], random);
      for (let stroke = 0; stroke < CORRECTIONS; stroke++) await paintCorrection(page, labels, random);
    }
    await page.keyboard.press("1");
    await page.getByRole("button", { name: "Outline" }).click();
    await page.mouse.move(...(await screenPoints(page))([200, 190]));
    await settled(page);
    await page.screenshot({ path: PICTURE });
  } finally {
    await studio.kill();
    await browser.close();
  }
});
