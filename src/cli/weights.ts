import type { Command } from "commander";
import type { NetworkName } from "../pretrained/index.js";
import type { Progress } from "./progress.js";
import { warn } from "./terminal.js";

export function addModelsOption(command: Command): Command {
  return command.option(
    "--models <dir>",
    "where pretrained weights are kept (default: THERMOLOGIT_MODELS, or else your cache folder)",
  );
}

/** Downloads a network's weights unless they are there, saying what it fetches and under which licence. */
export async function ensureWeights(name: NetworkName, models?: string): Promise<string> {
  // Commands are defined with the option above, so these would otherwise load on every start.
  const { downloadWeights } = await import("../batch/weights/index.js");
  const { startProgress } = await import("./progress.js");
  let progress: Progress | undefined;
  try {
    return await downloadWeights(name, {
      models,
      onStart({ title, bytes, licence, url, path }) {
        warn(
          `Downloading ${title} (${Math.round(bytes / 1e6)} MB, ${licence} licence) from ${new URL(url).host}, once, to ${path}`,
        );
        progress = startProgress("Downloading");
      },
      onProgress: (received, total) => progress?.update(received / total),
    });
  } finally {
    progress?.stop();
  }
}
