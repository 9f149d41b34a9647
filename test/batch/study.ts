import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Papa from "papaparse";
import { globSync } from "tinyglobby";
import { measureFolder, segmentFolder } from "../../src/batch/index.js";
import { encodeLabels } from "../../src/labels/index.js";
import { temporaryFolder } from "../support/command.js";

export const [WIDTH, HEIGHT] = [32, 24];

const pixels = (valueAt) =>
  Array.from({ length: WIDTH * HEIGHT }, (_, pixel) => valueAt(pixel % WIDTH, Math.floor(pixel / WIDTH)));
const inSquare = (x, y, left) => x >= left && x < left + 8 && y >= 8 && y < 16;

/** A float32 .npy file: one frame, or a video of several. */
export function npy(...frames) {
  const shape = [...(frames.length > 1 ? [frames.length] : []), HEIGHT, WIDTH];
  const text = `{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(", ")}), }`.padEnd(117);
  const header = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${text}\n`, "latin1");
  return Buffer.concat([header, new Uint8Array(Float32Array.from(frames.flat()).buffer)]);
}

/** An 8 × 8 square at `degrees` on a ground of 20 °C. */
export const square = (degrees, left = 12) => pixels((x, y) => (inSquare(x, y, left) ? degrees : 20));
export const frameOf = pixels;

export const maskOf = (classAt) =>
  encodeLabels({ width: WIDTH, height: HEIGHT, indexes: Uint8Array.from(pixels(classAt)) });
export const squareMask = (left = 12) => maskOf((x, y) => Number(inSquare(x, y, left)));

export function writeFiles(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export const folderWith = (files) => writeFiles(temporaryFolder(), files);

/** `count` stills in two folders, whose squares are at 30, 30.25, 30.5… °C. */
export const stills = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [`study/day${i % 2}/IR${i >> 1}.npy`, npy(square(30 + i / 4))]),
  );

/** Every visible file below a folder, with its contents. */
export const snapshot = (folder) =>
  Object.fromEntries(
    globSync("**", { cwd: folder })
      .sort()
      .map((name) => [name, readFileSync(join(folder, name), "base64")]),
  );

export const readCsv = (...path) =>
  Papa.parse(readFileSync(join(...path), "utf8"), { header: true, dynamicTyping: true, skipEmptyLines: true })
    .data;

/** Runs `folder/study` into `folder/out` in this process, so with no more than a handful of frames. */
export function runStudy(folder, { inputs = join(folder, "study"), ...options } = {}) {
  const run = options.labels || options.rois ? measureFolder : segmentFolder;
  return run(inputs, {
    out: join(folder, "out"),
    outputs: ["masks", "table"],
    read: { unit: "celsius" },
    ...options,
  });
}
