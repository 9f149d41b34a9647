import {
  type FileTrainOptions,
  type LoadedExamples,
  loadExamples,
  trainFromFiles,
} from "../../batch/examples.js";
import { checkOutput, writeOutput } from "../../batch/files/output-file.js";
import type { InputFile } from "../../batch/inputs/input-names.js";
import { InputError } from "../../core/input-error.js";
import { counted } from "../../core/wording.js";
import { describeTemperatureErrors } from "../../regions/index.js";
import { checkExamples } from "../../segment/checks.js";
import { describeTraining, type Segmenter } from "../../segment/index.js";
import { loadInputs } from "../find-inputs.js";
import { type FrameFlags, readOptionsFrom } from "../frame-options.js";
import { startProgress } from "../progress.js";
import { formatColumns, inFlags, printable, someOf, warn } from "../terminal.js";
import { ensureWeights } from "../weights.js";

interface TrainFlags extends FrameFlags, Pick<FileTrainOptions, "quick" | "seed" | "backbone" | "models"> {
  readonly labels: string;
  readonly out: string;
  readonly instances?: boolean;
}

export async function train(paths: string[], flags: TrainFlags): Promise<void> {
  const { quick, seed, models, instances } = flags;
  const read = readOptionsFrom(flags);
  const inputs = await loadInputs(paths, flags);
  const loaded = await loadExamples(inputs, flags.labels, { read, instances });
  const { examples, unmatched, notes } = loaded;
  const rules = { inputs: [...inputs.map(({ path }) => path), ...examples.map(({ name }) => name)] };
  checkOutput(flags.out, rules);
  for (const note of notes) warn(note);
  if (unmatched.length > 0) {
    warn(`No image was found for ${counted(unmatched.length, "label file")}: ${someOf(unmatched)}.`);
  }

  // Labels that cannot be learned from are not worth a download.
  checkExamples(examples, loaded.classes);
  const backbone = flags.backbone !== "none" && (await fetchBackbone(models)) ? flags.backbone : "none";
  const model = await trainShowingProgress(inputs, loaded, { quick, seed, backbone, models, read });
  writeOutput(flags.out, JSON.stringify(model), rules);
  for (const name of model.unseenClasses) {
    warn(`No pixel is labelled "${name}", so the model will never find it. The class keeps its number.`);
  }
  const labelled = new Set(examples.map(({ input }) => input)).size;
  const files = labelled < inputs.length ? `, from ${labelled} of ${counted(inputs.length, "file")}` : "";
  console.log(`Trained on ${counted(examples.length, "labelled frame")}${files}.`);
  console.log(`Classes: ${printable(model.classes.join(", "))}`);
  for (const sentence of describeTraining(model)) console.log(inFlags(sentence));
  const errors = model.training?.errors ?? [];
  if (errors.length > 0) console.log(`\n${formatColumns(describeTemperatureErrors(errors), 2)}\n`);
  console.log(
    `Saved ${printable(flags.out)}. Next: thermologit segment IMAGES --model ${printable(flags.out)} --out results`,
  );
}

/** Whether its weights are now here. */
async function fetchBackbone(models?: string): Promise<boolean> {
  try {
    await ensureWeights("backbone", models);
    return true;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`${error.message}\nTraining goes on without the backbone.`);
    return false;
  }
}

export async function trainShowingProgress(
  inputs: readonly InputFile[],
  loaded: LoadedExamples,
  options: FileTrainOptions,
): Promise<Segmenter> {
  const progress = startProgress("Training");
  try {
    return await trainFromFiles(inputs, loaded, { ...options, onProgress: progress.update });
  } finally {
    progress.stop();
  }
}
