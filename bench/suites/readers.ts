import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import { openThermalFile } from "thermologit/batch";
import { openThermal } from "thermologit/thermal";
import { dataFolder, inTemporaryFolder, peerPython, peerScript, runProgram, startTable } from "../harness.js";
import { scorePictures } from "../readers/pictures.js";
import { simulatedBosch, simulatedP2Pro } from "../readers/simulated.js";
import { medianMilliseconds } from "../timing.js";

const ROUNDS = 5;
const COPIES = 20;
const VIDEO_FRAMES = 300;

/**
 * Words: `formats` (every reader), `video`, `pictures` (how well colour bars are read) and `exiftool` (FLIR JPEG
 * against ExifTool and NumPy). Default: all. The path of another build's `dist/thermal.js` adds its times to `formats`.
 */
export async function run(words: string[]): Promise<void> {
  const data = dataFolder();
  if (!data) return;
  const wants = (word: string) => words.length === 0 || words.includes(word);
  if (wants("formats"))
    await timeFormats(
      data,
      words.find((word) => word.endsWith(".js")),
    );
  if (wants("video")) await timeVideo();
  if (wants("pictures")) await scorePictures(join(data, "cameras", "flir-jpeg"));
  const python = wants("exiftool") && peerPython();
  if (python) await raceExifTool(join(data, "cameras", "flir-jpeg"), python);
}

function filesIn(folder: string): string[] {
  return readdirSync(folder).map((name) => join(folder, name));
}

async function timeFormats(data: string, otherBuild?: string): Promise<void> {
  const other = otherBuild && (await import(pathToFileURL(otherBuild).href)).openThermal;
  const cameras = readdirSync(join(data, "cameras"), { withFileTypes: true }).filter((entry) =>
    entry.isDirectory(),
  );
  const groups = cameras.flatMap(({ name }): [string, Uint8Array[]][] => {
    const paths = filesIn(join(data, "cameras", name));
    // Where the files of a folder are packed in different ways, each gets its own row.
    return ["dji-rjpeg", "flir-seq", "not-radiometric", "tiff"].includes(name)
      ? paths.map((path) => [basename(path), [readFileSync(path)]])
      : [[name, paths.map((path) => readFileSync(path))]];
  });
  for (const set of ["udder", "motor"]) {
    groups.push([
      set,
      filesIn(join(data, "segmentation", set, "train", "images")).map((path) => readFileSync(path)),
    ]);
  }
  const picture = readFileSync(join(data, "cameras", "not-radiometric", "vevor-sc240m-screen.jpg"));
  groups.push(["InfiRay P2 Pro, simulated", [simulatedP2Pro(picture)]]);
  groups.push(["Bosch GTC, simulated", [simulatedBosch(picture)]]);

  const printRow = startTable(
    "Files",
    "Read as",
    "Frames",
    "Pixels a frame",
    "ms, first call",
    "ms a frame",
    "The other build, ms a frame",
  );
  for (const [name, files] of groups) {
    const start = performance.now();
    await readAll(files.slice(0, 1));
    const first = performance.now() - start;
    const { formats, frames, pixels } = await readAll(files);
    const timeOf = async (open: typeof openThermal) =>
      ((await medianMilliseconds(() => readAll(files, open), 7)) / frames).toFixed(2);
    printRow(
      name,
      formats,
      frames,
      Math.round(pixels / frames),
      first.toFixed(1),
      await timeOf(openThermal),
      other ? await timeOf(other).catch(() => "not read") : "",
    );
  }
}

async function readAll(files: readonly Uint8Array[], open = openThermal) {
  const formats = new Set<string>();
  let [frames, pixels] = [0, 0];
  for (const bytes of files) {
    const recording = await open(bytes);
    formats.add(recording.format);
    for (let index = 0; index < recording.frames; index++)
      pixels += (await recording.frame(index)).values.length;
    frames += recording.frames;
  }
  return { formats: [...formats].join(", "), frames, pixels };
}

/** Every frame of a video in order, against FFmpeg decoding it to the same pixels and throwing them away. */
async function timeVideo(): Promise<void> {
  await inTemporaryFolder(async (folder) => {
    const path = join(folder, "video.mp4");
    const ffmpeg = (words: string, ...rest: string[]) => runProgram("ffmpeg", [...words.split(" "), ...rest]);
    ffmpeg(
      `-f lavfi -i testsrc2=640x512,format=gray -frames:v ${VIDEO_FRAMES} -pix_fmt yuv420p -preset veryfast`,
      path,
    );
    const start = performance.now();
    const video = await openThermalFile(path);
    for (let index = 0; index < video.frames; index++) await video.frame(index);
    const printRow = startTable(`H.264, ${VIDEO_FRAMES} frames of 640 × 512`, "ms a frame");
    printRow("thermologit", ((performance.now() - start) / VIDEO_FRAMES).toFixed(2));
    const { seconds } = ffmpeg(
      "-threads 1 -i",
      path,
      ..."-sws_flags bilinear+accurate_rnd+full_chroma_int -pix_fmt rgb24 -f null -".split(" "),
    );
    printRow("FFmpeg alone", ((1000 * seconds) / VIDEO_FRAMES).toFixed(2));
  });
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
