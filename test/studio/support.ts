import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { launchStudio } from "../../bench/studio/drive.js";
import { UNLABELLED } from "../../src/labels/label-map.js";
import { patchBetween } from "../../src/studio/patch.js";
import { decodePacket } from "../../src/studio/protocol.js";
import { temporaryFolder } from "../support/command.js";

export const [WIDTH, HEIGHT] = [80, 60];
export const RADIUS = 14;

/** A disc of `warm` °C, centred on (x, 30), before a wall of 20 °C. */
export function discScene(x, warm, unit = "# unit: celsius\n") {
  const cell = (column, row) =>
    (Math.hypot(column + 0.5 - x, row + 0.5 - 30) <= RADIUS ? warm : 20).toFixed(2);
  const line = (row) => Array.from({ length: WIDTH }, (_, column) => cell(column, row)).join(",");
  return `${unit}${Array.from({ length: HEIGHT }, (_, row) => line(row)).join("\n")}`;
}

/** A stack of even frames in a NumPy file, which the studio takes for a video. */
export function film(levels) {
  const shape = `(${levels.length}, ${HEIGHT}, ${WIDTH})`;
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': ${shape}, }`.padEnd(117);
  const values = Float32Array.from(levels.flatMap((level) => Array(WIDTH * HEIGHT).fill(level)));
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\0\x76\0${header}\n`, "latin1"),
    Buffer.from(values.buffer),
  ]);
}

export function folderWith(files) {
  const folder = temporaryFolder();
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export const THREE_DISCS = {
  "a.csv": discScene(40, 35),
  "b.csv": discScene(36, 37),
  "c.csv": discScene(44, 33),
};

/** A label map in which each of the boxes `[left, top, right, bottom, class]` is painted. */
export function boxes(...list) {
  const indexes = new Uint8Array(WIDTH * HEIGHT).fill(UNLABELLED);
  for (const [left, top, right, bottom, index] of list) {
    for (let y = top; y < bottom; y++) indexes.fill(index, y * WIDTH + left, y * WIDTH + right);
  }
  return indexes;
}

export const STROKES = boxes(
  [28, 28, 52, 32, 1],
  [38, 18, 42, 42, 1],
  [2, 6, 78, 10, 0],
  [18, 4, 22, 56, 0],
  [58, 4, 62, 56, 0],
);

/** Starts the built command, and gives a client of its server. It is stopped when the test ends. */
export async function startStudio(words, { opens = false, ...options } = {}) {
  const port = words.includes("--port") ? [] : ["--port", "0"];
  const backbone = words.includes("--backbone") ? [] : ["--backbone", "none"];
  const { address, kill } = await launchStudio(
    [...words, ...port, ...backbone, ...(opens ? [] : ["--no-open"])],
    options,
  );
  onTestFinished(kill);
  const url = new URL(address);
  const token = url.searchParams.get("token");
  const at = (route, query = {}) => `${url.origin}/api/${route}?${new URLSearchParams({ ...query, token })}`;
  const get = (route, query) => fetch(at(route, query));
  const post = (route, body = {}) => fetch(at(route), { method: "POST", body: JSON.stringify(body) });
  const json = async (route, query) => (await get(route, query)).json();
  const packet = async (route, image, query) =>
    decodePacket(await (await get(route, { image, frame: 0, ...query })).arrayBuffer());
  async function paint(image, indexes, rest) {
    const seen = await packet("labels", image).then(
      ({ bytes }) => bytes,
      () => boxes(),
    );
    const painted = indexes.map((index, at) => (index === UNLABELLED ? seen[at] : index));
    const patch = patchBetween(seen, painted);
    return post("edit", { id: String(Math.random()), image, frame: 0, pixels: seen.length, patch, ...rest });
  }
  async function until(isDone) {
    for (;;) {
      const status = await json("status");
      if (isDone(status)) return status;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
  const measure = (model) => post("measure", { model }).then(() => until(({ job }) => !job));
  const images = async () => (await json("images")).map(([image]) => image);
  const set = (name, value) => post("setting", { name, value });
  return {
    images,
    set,
    address,
    port: url.port,
    token,
    kill,
    get,
    post,
    json,
    packet,
    paint,
    until,
    measure,
  };
}
