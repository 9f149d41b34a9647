import { convertFiles } from "../../batch/convert/convert-files.js";
import { counted, shortList } from "../../core/wording.js";
import { loadInputs } from "../find-inputs.js";
import { readOptionsFrom } from "../frame-options.js";
import { ProblemList } from "../problem-list.js";
import { startProgress } from "../progress.js";
import { printable, warn } from "../terminal.js";
import type { ConvertFlags } from "./command.js";

export async function convert(words: readonly string[], flags: ConvertFlags): Promise<void> {
  const { to, out, bare, palette, span, workers } = flags;
  const inputs = await loadInputs(words, flags);
  const progress = startProgress("Converting");
  // No file lists the failures, so the terminal names them all.
  const problems = new ProblemList(Infinity);
  const skipped: string[] = [];
  const { written, failed } = await convertFiles(inputs, {
    ...{ to, out, workers },
    read: readOptionsFrom(flags),
    picture: { bare, palette, range: span },
    onProgress: ({ fraction }) => progress.update(fraction),
    onProblem: (problem) => (problem.kind === "skipped" ? skipped.push(problem.file) : problems.add(problem)),
  }).finally(progress.stop);

  const [wanted, made] = to === "photo" ? ["photo", "photo"] : ["thermal image", `${to.toUpperCase()} file`];
  if (skipped.length > 0)
    warn(`Left out ${counted(skipped.length, "file")} with no ${wanted}: ${shortList(skipped, 3)}.`);
  problems.print();
  console.log(`Wrote ${counted(written, made)} to ${printable(out)}.`);
  if (failed > 0) warn(`${counted(failed, "file or frame", "files or frames")} could not be converted.`);
  if (failed > 0 || written === 0) process.exitCode = 1;
}
