import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];
const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name)));
const executablePath = process.env.THERMOLOGIT_CHROMIUM ?? onPath.find((path) => existsSync(path));

/** Browser tests may be skipped on a machine without Chromium, but never in CI. */
export const skipBrowserTests = !executablePath && !process.env.CI;

export function launchChromium() {
  if (!executablePath) throw new Error("Chromium is not on PATH, and THERMOLOGIT_CHROMIUM does not name it.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
