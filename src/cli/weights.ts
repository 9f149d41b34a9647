import { Argument, type Command } from "commander";
import { type NetworkName, WEIGHTS } from "../pretrained/weights.js";
import type { Progress } from "./progress.js";
import { printable, warn } from "./terminal.js";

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

const NAMES = Object.keys(WEIGHTS) as NetworkName[];

export function defineWeights(program: Command): void {
  const command = program
    .command("weights")
    .summary("download the pretrained networks ahead of use")
    .description(
      "Downloads the weights of DINOv2-small (backbone) and SAM 2.1 tiny (outliner) unless they are there, and " +
        "prints their paths. Other commands do so when they need them: this is for a machine that will be offline.",
    )
    .addArgument(new Argument("[network...]", "which to fetch (default: both)").choices(NAMES))
    .addHelpText("after", "\nExample:\n  thermologit weights --models /shared/weights")
    .action(async (names: NetworkName[], { models }: { models?: string }) => {
      for (const name of names.length > 0 ? names : NAMES)
        console.log(printable(await ensureWeights(name, models)));
    });
  addModelsOption(command);
}
