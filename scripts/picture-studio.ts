// Makes docs/pictures/studio.png from the demo scenes, with simulated strokes. Build first, then:
// npx tsx scripts/picture-studio.ts
import { join } from "node:path";
import { inTemporaryFolder } from "../bench/harness.js";
import { launchStudio, screenPoints, settled } from "../bench/studio/drive.js";
import { paintFromTruth } from "../bench/studio/strokes.js";
import { seededRandom } from "../src/core/random.js";
import { demoScenes } from "../src/studio/demo-folder.js";
import { launchChromium } from "../test/support/browser.js";

const PICTURE = join(import.meta.dirname, "..", "docs", "pictures", "studio.png");

await inTemporaryFolder(async (cwd) => {
  const browser = await launchChromium();
  const studio = await launchStudio(["--port", "0", "--no-open"], { cwd });
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    await page.goto(studio.address);
    await page.getByRole("button", { name: "Rename region" }).click();
    await page.keyboard.type("hand\n");
    const random = seededRandom(1);
    for (const [number, { labels }] of demoScenes().slice(0, 4).entries()) {
      if (number > 0) await page.keyboard.press("ArrowDown");
      await paintFromTruth(page, labels, [0, 0, 0, 1, 1], random);
    }
    await page.mouse.move(...(await screenPoints(page))([200, 190]));
    await settled(page);
    await page.screenshot({ path: PICTURE });
  } finally {
    await studio.kill();
    await browser.close();
  }
});
