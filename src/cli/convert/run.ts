import { convertFiles } from "../../batch/convert/convert-files.js";
import { counted } from "../../core/counted.js";
import { findInputs, warnOfStrays } from "../find-inputs.js";
import { readOptionsFrom } from "../frame-options.js";
import { startProgress } from "../progress.js";
import { printable, warn } from "../terminal.js";
import type { ConvertFlags } from "./command.js";

export async function runConvert(words: readonly string[], flags: ConvertFlags): Promise<void> {
  const { to, out, bare, palette, span } = flags;
  const inputs = findInputs(words);
  const progress = startProgress("Converting");
  const { written, failures, skipped, warnings } = await convertFiles(inputs, {
    to,
    out,
    read: readOptionsFrom(flags),
    picture: { bare, palette, range: span },
    onProgress: progress.update,
  }).finally(progress.stop);

  warnOfStrays(skipped);
  for (const [warning, { file, count }] of warnings) {
    warn(`${file}${count > 1 ? ` and ${counted(count - 1, "other")}` : ""}: ${warning}`);
  }
  for (const failure of failures) warn(failure.message);
  console.log(`Wrote ${counted(written, `${to.toUpperCase()} file`)} to ${printable(out)}.`);
  if (failures.length === 0) return;
  warn(`${counted(failures.length, "file or frame", "files or frames")} could not be converted.`);
  process.exitCode = 1;
}
