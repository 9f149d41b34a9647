import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/input-error.js";
import type { FrameOptions } from "../../plot/overlay/render.js";
import type { Frame } from "../../thermal/frame.js";
import { formatMatrix } from "../../thermal/matrix/format-matrix.js";
import type { ReadOptions } from "../../thermal/read-options.js";
import type { Recording } from "../../thermal/recording.js";
import { encodeTiff } from "../../thermal/tiff/encode-tiff.js";
import { unitNote } from "../../thermal/unit-note.js";
import { openThermalFile } from "../file-source.js";
import { frameName, type InputFile } from "../inputs/input-names.js";
import { openOutputFolder, writeInto } from "../output-folder.js";

export interface ConvertOptions {
  readonly to: "csv" | "tiff" | "png";
  readonly out: string;
  readonly read?: ReadOptions;
  readonly picture?: FrameOptions;
  readonly onProgress?: (fraction: number) => void;
}

export interface ConvertReport {
  written: number;
  readonly failures: InputError[];
  /** Tables and notes among the images, which are no failure. */
  readonly skipped: string[];
  /** Each warning once, with the first file that gave it and how many did. */
  readonly warnings: Map<string, { file: string; count: number }>;
}

const SOURCES_FILE = "sources.jsonl";
const NOT_DEGREES =
  "There are no temperatures in it, so the values written are relative levels, not degrees.";

/** Writes every frame of every input. A file or frame that cannot be read is reported, and stops no other. */
export async function convertFiles(
  inputs: readonly InputFile[],
  options: ConvertOptions,
): Promise<ConvertReport> {
  const { to, out, read, onProgress } = options;
  const encode = await encoderFor(options);
  const folder = openOutputFolder(out);
  const inputPaths = new Set(
    inputs.filter(({ path }) => existsSync(path)).map(({ path }) => realpathSync(path)),
  );
  const report: ConvertReport = { written: 0, failures: [], skipped: [], warnings: new Map() };
  const noteFailure = (error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    if (error.code === "no-matrix" && inputs.length > 1) report.skipped.push(error.at.file ?? "");
    else report.failures.push(error);
    return undefined;
  };
  const sources = earlierSources(join(out, SOURCES_FILE));
  for (const [done, { path, file, stem }] of inputs.entries()) {
    const recording = await openThermalFile(path, read).catch(noteFailure);
    if (!recording) continue;
    const times: (string | undefined)[] = [];
    for (let index = 0; index < recording.frames; index++) {
      const name = `${frameName(stem, index, recording.frames)}.${to}`;
      const frame = await recording.frame(index).catch(noteFailure);
      times.push(frame?.time);
      if (!frame) continue;
      checkIsNoInput(join(out, name), inputPaths);
      writeInto(folder, name, encode(frame, recording));
      report.written++;
      onProgress?.((done + (index + 1) / recording.frames) / inputs.length);
    }
    noteWarnings(report, file, recording, to !== "png");
    const source = { output: `${stem}.${to}`, file, ...recording, ...(times.length > 1 && { times }) };
    sources.set(JSON.stringify(source.output), `${JSON.stringify(source)}\n`);
  }
  if (report.written > 0) writeInto(folder, SOURCES_FILE, [...sources.values()]);
  return report;
}

/** The lines of earlier runs by their quoted `output`. For a CSV, they are the only record of its settings. */
function earlierSources(path: string): Map<string, string> {
  const text = existsSync(path) ? readFileSync(path, "utf8") : "";
  const lines = text.matchAll(/^\{"output":("(?:[^"\\]|\\.)*")[^\n]*\n/gm);
  return new Map(Array.from(lines, ([line, output]) => [output, line]));
}

/** CSV and TIFF say when their numbers are not plain degrees, so that nobody reads them back as such. */
async function encoderFor({
  to,
  picture,
}: ConvertOptions): Promise<(frame: Frame, recording: Recording) => string | Uint8Array> {
  if (to === "tiff") {
    return (frame, { basis, settings }) =>
      encodeTiff(frame, `${unitNote(basis)}\n${JSON.stringify({ time: frame.time, ...settings })}`);
  }
  if (to === "csv") {
    return (frame, { basis }) =>
      (basis && basis !== "estimated" ? "" : `# ${unitNote(basis)}\n`) + formatMatrix(frame);
  }
  const { renderFrame } = await import("../../plot/overlay/render.js");
  return (frame, { basis }) => renderFrame(frame, { ...picture, basis });
}

function checkIsNoInput(path: string, inputPaths: ReadonlySet<string>): void {
  if (!existsSync(path) || !inputPaths.has(realpathSync(path))) return;
  throw new InputError("output-is-input", {
    at: { file: path },
    problem: "this is an input, and would be overwritten",
    remedy: "Choose another folder for --out.",
  });
}

function noteWarnings(
  report: ConvertReport,
  file: string,
  recording: Recording,
  writesNumbers: boolean,
): void {
  const isQuietlyRelative = writesNumbers && !recording.basis && recording.warnings.length === 0;
  for (const warning of isQuietlyRelative ? [NOT_DEGREES] : recording.warnings) {
    const earlier = report.warnings.get(warning);
    report.warnings.set(warning, { file: earlier?.file ?? file, count: (earlier?.count ?? 0) + 1 });
  }
}
