import { type LoadedExamples, loadExamples } from "../../batch/examples.js";
import { checkOutput, writeOutput } from "../../batch/output-file.js";
import { counted } from "../../core/wording.js";
import { type Segmenter, trainSegmenter } from "../../segment/index.js";
import { hasOnlyStrokes } from "../../segment/segmenter.js";
import { findInputs } from "../find-inputs.js";
import { type FrameFlags, readOptionsFrom } from "../frame-options.js";
import { startProgress } from "../progress.js";
import { printable, someOf, warn } from "../terminal.js";

interface TrainFlags extends FrameFlags {
  readonly labels: string;
  readonly out: string;
  readonly quick?: boolean;
  readonly seed?: number;
}

export async function train(paths: string[], flags: TrainFlags): Promise<void> {
  const inputs = findInputs(paths, flags.labels);
  const loaded = await loadExamples(inputs, flags.labels, { read: readOptionsFrom(flags) });
  const { examples, unmatched, notes } = loaded;
  const rules = {
    inputs: examples.flatMap(({ name, input }) => [name, input.path]),
  };
  checkOutput(flags.out, rules);
  for (const note of notes) warn(note);
  if (unmatched.length > 0) {
    warn(`No image was found for ${counted(unmatched.length, "label file")}: ${someOf(unmatched)}.`);
  }

  const model = trainWithProgress(loaded, flags);
  writeOutput(flags.out, JSON.stringify(model), rules);
  for (const name of model.unseenClasses) {
    warn(`No pixel is labelled "${name}", so the model will never find it. The class keeps its number.`);
  }
  const labelled = new Set(examples.map(({ input }) => input)).size;
  const files = labelled < inputs.length ? `, from ${labelled} of ${counted(inputs.length, "file")}` : "";
  console.log(`Trained on ${counted(examples.length, "labelled frame")}${files}.`);
  console.log(`Classes: ${printable(model.classes.join(", "))}`);
  console.log(describeExpectation(model));
  console.log(
    `Saved ${printable(flags.out)}. Next: thermologit segment IMAGES --model ${printable(flags.out)} --out results`,
  );
}

export function trainWithProgress(
  { examples, classes }: LoadedExamples,
  { quick, seed }: Pick<TrainFlags, "quick" | "seed">,
): Segmenter {
  const progress = startProgress("Training");
  try {
    return trainSegmenter(examples, { classes, quick, seed, onProgress: progress.update });
  } finally {
    progress.stop();
  }
}

function describeExpectation(model: Segmenter): string {
  const { heldOutIoU } = model;
  if (heldOutIoU === null) return "Held-out IoU: unknown, since too few images are labelled to hold any out.";
  const meaning = hasOnlyStrokes(model)
    ? "on the painted pixels only; expect less on whole images"
    : "about what to expect on images like these";
  return `Held-out IoU: ${heldOutIoU.toFixed(3)} (${meaning}).`;
}
