import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { transformSync } from "esbuild";
import { openThermal } from "thermologit/thermal";
import { dataFolder, inTemporaryFolder, peerPython, peerScript, runProgram, startTable } from "../harness.js";
import { medianMilliseconds } from "../timing.js";

const ROUNDS = 5;
const COPIES = 20;

/** Words: `formats` (every reader) and `exiftool` (FLIR JPEG against ExifTool and NumPy). Default: both. */
export async function run(words: string[]): Promise<void> {
  const data = dataFolder();
  if (!data) return;
  const wants = (word: string) => words.length === 0 || words.includes(word);
  if (wants("formats")) await timeFormats(data);
  const python = wants("exiftool") && peerPython();
  if (python) await raceExifTool(join(data, "cameras", "flir-jpeg"), python);
}

function filesIn(folder: string): string[] {
  return readdirSync(folder).map((name) => join(folder, name));
}

async function timeFormats(data: string): Promise<void> {
  const cameras = readdirSync(join(data, "cameras"), { withFileTypes: true }).filter((entry) =>
    entry.isDirectory(),
  );
  const groups = cameras.flatMap(({ name }): [string, Uint8Array[]][] => {
    const paths = filesIn(join(data, "cameras", name));
    // Where the files of a folder are packed in different ways, each gets its own row.
    return ["flir-seq", "tiff"].includes(name)
      ? paths.map((path) => [basename(path), [readFileSync(path)]])
      : [[name, paths.map((path) => readFileSync(path))]];
  });
  for (const set of ["udder", "motor"]) {
    groups.push([
      set,
      filesIn(join(data, "segmentation", set, "train", "images")).map((path) => readFileSync(path)),
    ]);
  }
  groups.push([
    "simulated DJI",
    [simulatedDji(readFileSync(join(data, "cameras", "not-radiometric", "vevor-sc240m-screen.jpg")))],
  ]);

  const printRow = startTable(
    "Files",
    "Read as",
    "Frames",
    "Pixels a frame",
    "ms a frame",
    "Million pixels a second",
  );
  for (const [name, files] of groups) {
    const { formats, frames, pixels } = await readAll(files);
    const milliseconds = await medianMilliseconds(() => readAll(files), 7);
    printRow(
      name,
      formats,
      frames,
      Math.round(pixels / frames),
      (milliseconds / frames).toFixed(2),
      (pixels / milliseconds / 1000).toFixed(0),
    );
  }
}

async function readAll(files: readonly Uint8Array[]) {
  const formats = new Set<string>();
  let [frames, pixels] = [0, 0];
  for (const bytes of files) {
    const recording = await openThermal(bytes);
    formats.add(recording.format);
    for (let index = 0; index < recording.frames; index++)
      pixels += (await recording.frame(index)).values.length;
    frames += recording.frames;
  }
  return { formats: [...formats].join(", "), frames, pixels };
}

/** There is no public sample, so a 640 × 512 grid is put into a JPEG as 16 APP3 segments. */
function simulatedDji(jpeg: Uint8Array): Uint8Array {
  const segment = Buffer.concat([Uint8Array.of(0xff, 0xe3, 0xa0, 0x02), Buffer.alloc(0xa000, 0x4a)]);
  return Buffer.concat([jpeg.subarray(0, 2), ...Array(16).fill(segment), jpeg.subarray(2)]);
}

async function raceExifTool(source: string, python: string): Promise<void> {
  await inTemporaryFolder((folder) => {
    for (const path of filesIn(source)) {
      for (let copy = 0; copy < COPIES; copy++) copyFileSync(path, join(folder, `${copy}-${basename(path)}`));
    }
    const files = readdirSync(folder).length;
    const resultOf = (program: string, ...words: string[]): { seconds: number; mean: number } =>
      JSON.parse(runProgram(program, [...words, folder]).output);
    // As plain JavaScript: a TypeScript loader would slow down every module that is loaded on the way.
    const script = readFileSync(join(import.meta.dirname, "..", "readers", "read-folder.ts"), "utf8");
    const { code } = transformSync(script, { loader: "ts" });
    const rounds = Array.from({ length: ROUNDS }, () => ({
      ours: resultOf(process.execPath, "--input-type=module", "--eval", code),
      peer: resultOf(python, peerScript("exiftool_flir.py")),
    }));
    const [ours, peer] = (["ours", "peer"] as const).map(
      (side) => rounds.map((round) => round[side]).sort((a, b) => a.seconds - b.seconds)[ROUNDS >> 1],
    );
    if (!(Math.abs(ours.mean - peer.mean) < 0.001))
      throw new Error(`The means differ: ${ours.mean}, ${peer.mean}.`);
    const printRow = startTable(
      `${files} FLIR JPEGs to °C, one thread, median of ${ROUNDS}`,
      "Seconds",
      "Files a second",
      "Times as fast",
    );
    for (const [name, { seconds }] of Object.entries({
      thermologit: ours,
      "ExifTool in one batch, and NumPy": peer,
    })) {
      printRow(name, seconds.toFixed(2), (files / seconds).toFixed(0), (peer.seconds / seconds).toFixed(1));
    }
  });
}
