import { outlineFolder } from "../../batch/outline/outline-folder.js";
import { openOutliner } from "../../batch/weights/index.js";
import { counted } from "../../core/wording.js";
import { loadInputs } from "../find-inputs.js";
import { readOptionsFrom } from "../frame-options.js";
import { ProblemList } from "../problem-list.js";
import { type Progress, startProgress } from "../progress.js";
import { printable, someOf, warn } from "../terminal.js";
import { ensureWeights } from "../weights.js";
import type { OutlineFlags } from "./command.js";

export async function outline(words: readonly string[], flags: OutlineFlags): Promise<void> {
  const { prompts, out, instances, models } = flags;
  const inputs = await loadInputs(words, { ...flags, labels: out });
  let progress: Progress | undefined;
  const { images, objects, unprompted, unmatched, problems } = await outlineFolder(inputs, {
    prompts,
    out,
    instances,
    read: readOptionsFrom(flags),
    async outliner() {
      await ensureWeights("outliner", models);
      progress = startProgress("Outlining");
      return openOutliner({ models });
    },
    onProgress: (fraction) => progress?.update(fraction),
  }).finally(() => progress?.stop());

  if (unprompted.length > 0)
    warn(`No prompts, and so no labels, for ${counted(unprompted.length, "image")}: ${someOf(unprompted)}.`);
  if (unmatched.length > 0) warn(`No image for the prompts of ${someOf(unmatched)}.`);
  const list = new ProblemList(Infinity);
  for (const problem of problems) list.add(problem);
  list.print();
  console.log(
    `Outlined ${counted(objects, "object")} in ${counted(images, "image")}. The labels are in ${printable(out)}.`,
  );
  if (problems.some(({ kind }) => kind === "failed")) process.exitCode = 1;
}
