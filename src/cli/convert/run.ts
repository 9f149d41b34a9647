import { convertFiles } from "../../batch/convert/convert-files.js";
import { keepHeapsSmall } from "../../batch/threads/small-heaps.js";
import { counted } from "../../core/wording.js";
import { findInputs, warnOfStrays } from "../find-inputs.js";
import { readOptionsFrom } from "../frame-options.js";
import { ProblemList } from "../problem-list.js";
import { startProgress } from "../progress.js";
import { printable, warn } from "../terminal.js";
import type { ConvertFlags } from "./command.js";

export async function convert(words: readonly string[], flags: ConvertFlags): Promise<void> {
  keepHeapsSmall();
  const { to, out, bare, palette, span, workers } = flags;
  const inputs = findInputs(words);
  const progress = startProgress("Converting");
  // No file lists the failures, so the terminal names them all.
  const problems = new ProblemList(Infinity);
  const tables: string[] = [];
  const { written, failed } = await convertFiles(inputs, {
    ...{ to, out, workers },
    read: readOptionsFrom(flags),
    picture: { bare, palette, range: span },
    onProgress: ({ fraction }) => progress.update(fraction),
    onProblem: (problem) => (problem.kind === "skipped" ? tables.push(problem.file) : problems.add(problem)),
  }).finally(progress.stop);

  warnOfStrays(tables);
  problems.print();
  console.log(`Wrote ${counted(written, `${to.toUpperCase()} file`)} to ${printable(out)}.`);
  if (failed === 0) return;
  warn(`${counted(failed, "file or frame", "files or frames")} could not be converted.`);
  process.exitCode = 1;
}
