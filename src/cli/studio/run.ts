import { join } from "node:path";
import { counted } from "../../core/wording.js";
import { startStudio, writeDemoFolder } from "../../studio/index.js";
import { readOptionsFrom } from "../frame-options.js";
import { warn } from "../terminal.js";
import type { StudioFlags } from "./command.js";

const DEMO_FOLDER = join("thermologit-demo", "studio");

export async function studio(directory: string | undefined, flags: StudioFlags): Promise<void> {
  const { port, metadata, namePattern, models, backbone } = flags;
  const {
    address,
    folder,
    images: count,
  } = await startStudio(directory ?? writeDemoFolder(DEMO_FOLDER), {
    port,
    metadata,
    namePattern,
    models,
    backbone,
    read: readOptionsFrom(flags),
    simulated: directory === undefined,
  });
  console.log(address);
  const images = counted(count, folder.simulated ? "simulated image" : "image");
  warn(`The studio has ${images} open at that address. Labels are saved in ${folder.labelsPath}.`);
  warn("Press Ctrl+C to stop it.");
  if (flags.open && hasScreen()) await openBrowser(address);
}

/** On a Linux server, "the browser" would be a text one that takes over the terminal. */
function hasScreen(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME, BROWSER } = process.env;
  return process.platform !== "linux" || Boolean(DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME || BROWSER);
}

async function openBrowser(address: string): Promise<void> {
  const giveUp = () => warn("No browser could be started: open the address yourself.");
  const { default: open } = await import("open");
  await open(address).then((browser) => browser.on("error", giveUp), giveUp);
}
