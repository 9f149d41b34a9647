import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeLabels } from "thermologit/labels";
import { inTemporaryFolder, measureCommand, runCommand, startTable } from "../harness.js";

// Words: `folders` or `video`; counts of frames (default 1000 10000 100000); `overlays` to write those too.
// The frames are tiny, so that what is measured is the batch and not the segmenter.
const [WIDTH, HEIGHT] = [24, 18];
const FILES_A_FOLDER = 500;

export async function run(words: string[]): Promise<void> {
  const counts = words.map(Number).filter(Number.isInteger);
  const layouts = { folders: writeFolders, video: writeVideo };
  const isChosen = (layout: string) => words.includes(layout) || !words.some((word) => word in layouts);
  const outputs = `masks,table,report${words.includes("overlays") ? ",overlays" : ""}`;
  console.log(`segment --only ${outputs}, on simulated frames of ${WIDTH} × ${HEIGHT} pixels.`);
  const printRow = startTable("Input", "Frames", "Seconds", "Peak MB", "Again, all resumed (s)", "Peak MB");
  for (const [layout, write] of Object.entries(layouts).filter(([name]) => isChosen(name))) {
    for (const frames of counts.length > 0 ? counts : [1000, 10_000, 100_000]) {
      await inTemporaryFolder((folder) => {
        const input = [write(folder, frames), "--unit", "celsius", "--model", trainModel(folder)];
        const command = ["segment", ...input, "--only", outputs, "--out", join(folder, "results")];
        printRow(layout, frames, ...secondsAndPeak(command), ...secondsAndPeak(command));
      });
    }
  }
}

function secondsAndPeak(words: string[]): string[] {
  const { seconds, megabytes } = measureCommand(...words);
  return [seconds.toFixed(1), megabytes.toFixed(0)];
}

function trainModel(folder: string): string {
  const [examples, model] = [join(folder, "examples"), join(folder, "model.json")];
  mkdirSync(join(examples, "labels"), { recursive: true });
  for (let frame = 0; frame < 420; frame += 70) {
    const indexes = Uint8Array.from(movingSpot(frame), (degrees) => Number(degrees > 28));
    writeFileSync(join(examples, `${frame}.npy`), still(frame));
    writeFileSync(
      join(examples, "labels", `${frame}.png`),
      encodeLabels({ width: WIDTH, height: HEIGHT, indexes }),
    );
  }
  const options = ["--unit", "celsius", "--quick", "--backbone", "none"];
  runCommand("train", examples, "--labels", join(examples, "labels"), ...options, "--out", model);
  return model;
}

function writeFolders(folder: string, frames: number): string {
  const study = join(folder, "study");
  for (let frame = 0; frame < frames; frame++) {
    const day = join(study, `day${Math.floor(frame / FILES_A_FOLDER)}`);
    if (frame % FILES_A_FOLDER === 0) mkdirSync(day, { recursive: true });
    writeFileSync(join(day, `IR${frame % FILES_A_FOLDER}.npy`), still(frame));
  }
  return study;
}

function writeVideo(folder: string, frames: number): string {
  const path = join(folder, "video.npy");
  writeFileSync(path, npyHeader([frames, HEIGHT, WIDTH]));
  for (let frame = 0; frame < frames; frame++) appendFileSync(path, Buffer.from(movingSpot(frame).buffer));
  return path;
}

function still(frame: number): Buffer {
  return Buffer.concat([npyHeader([HEIGHT, WIDTH]), Buffer.from(movingSpot(frame).buffer)]);
}

function npyHeader(shape: number[]): Buffer {
  const text = `{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(", ")}), }`.padEnd(117);
  return Buffer.from(`\x93NUMPY\x01\x00\x76\x00${text}\n`, "latin1");
}

function movingSpot(frame: number): Float32Array {
  const [x, y] = [12 + 5 * Math.sin(frame / 40), 9 + 3 * Math.cos(frame / 70)];
  return new Float32Array(WIDTH * HEIGHT).map((_, pixel) => {
    const inside = Math.hypot((pixel % WIDTH) - x, Math.floor(pixel / WIDTH) - y) < 4;
    return (inside ? 34 : 21) + 0.1 * Math.sin(pixel * pixel + frame);
  });
}
