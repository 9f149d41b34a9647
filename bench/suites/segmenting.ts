import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
} from "node:fs";
import { extname, join } from "node:path";
import { dataFolder, inTemporaryFolder, peerPython, runCommand, startTable } from "../harness.js";
import { FOREST_SETS, runForest, setFolder, trainedModel } from "../segmentation-sets.js";

// Words: any of the sets and `video`; `files=N`, `forest=N` (its files) and `frames=N`; `quick` for quick models.
// Models are taken from the folder THERMOLOGIT_TRAINED as SET-none.json, and trained there if they are missing,
// without the backbone.

const LEAN = ["--only", "masks,table"];

interface Bench {
  readonly data: string;
  readonly scratch: string;
  readonly quick: boolean;
}

export async function run(words: string[]): Promise<void> {
  const data = dataFolder();
  if (!data) return;
  const count = (name: string, otherwise: number) =>
    Number(words.find((word) => word.startsWith(`${name}=`))?.slice(name.length + 1) ?? otherwise);
  const named = [...FOREST_SETS, "video"].filter((part) => words.includes(part));
  const isChosen = (part: string) => named.length === 0 || named.includes(part);
  await inTemporaryFolder((scratch) => {
    const bench = { data, scratch, quick: words.includes("quick") };
    const files = count("files", 400);
    if (FOREST_SETS.some(isChosen))
      timeSets(bench, FOREST_SETS.filter(isChosen), files, count("forest", files));
    if (isChosen("video")) timeVideo(bench, count("frames", 600));
  });
}

function timeSets(bench: Bench, sets: readonly string[], files: number, forestFiles: number): void {
  const python = forestFiles > 0 ? peerPython() : undefined;
  console.log(`Whole commands over ${files} files, the test images repeated; reading and writing included.`);
  if (python && forestFiles !== files) {
    console.log(`The forest ran on ${forestFiles} files, and its time, start-up too, is scaled to ${files}.`);
  }
  const printRow = startTable(
    ...["Set", "Masks and table (s)", "Frames a second", "Forest (s)", "Times as fast"],
    ...["Default outputs (s)", "Against masks and table"],
  );
  for (const set of sets) {
    const command = [copyImages(bench, set, files), "--model", modelOf(bench, set)];
    const [lean, full] = [timeSegment(bench, ...command, ...LEAN), timeSegment(bench, ...command)];
    const forest = python ? (timeForest(bench, python, set, forestFiles) * files) / forestFiles : undefined;
    printRow(
      ...[set, lean.toFixed(2), (files / lean).toFixed(0), forest?.toFixed(1) ?? "–"],
      ...[forest ? `${(forest / lean).toFixed(1)}×` : "–", full.toFixed(2), `${(full / lean).toFixed(2)}×`],
    );
  }
}

function timeVideo(bench: Bench, wanted: number): void {
  // A SEQ file is its frames one after another, so copies of a short one make a long one.
  const twoFrames = readFileSync(join(bench.data, "cameras", "flir-seq", "sc660-2frames.seq"));
  const [video, frames] = [join(bench.scratch, "long.seq"), 2 * Math.ceil(wanted / 2)];
  for (let frame = 0; frame < frames; frame += 2) appendFileSync(video, twoFrames);
  const printRow = startTable(
    `FLIR SEQ, 640 × 480, ${frames} frames`,
    "Masks and table (frames/s)",
    "Default outputs",
  );
  for (const [name, ...model] of [
    ["With the model of udder", "--model", modelOf(bench, "udder")],
    ["Without a model"],
  ]) {
    const rates = [LEAN, []].map((outputs) => frames / timeSegment(bench, video, ...model, ...outputs));
    printRow(name, ...rates.map((rate) => rate.toFixed(0)));
  }
}

/** Into an empty folder, so that nothing is resumed. */
function timeSegment({ scratch }: Bench, ...words: string[]): number {
  const out = join(scratch, "results");
  rmSync(out, { recursive: true, force: true });
  return runCommand("segment", ...words, "--out", out).seconds;
}

function timeForest(bench: Bench, python: string, set: string, files: number): number {
  return runForest(
    python,
    bench.data,
    set,
    copyImages(bench, set, files),
    join(bench.scratch, `forest-${set}`),
  );
}

function modelOf({ data, scratch, quick }: Bench, set: string): string {
  return trainedModel(data, scratch, set, quick ? "quick" : "none").path;
}

function copyImages({ data, scratch }: Bench, set: string, count: number): string {
  const [source, target] = [setFolder(data, set, "test", "images"), join(scratch, `${set}-${count}`)];
  if (existsSync(target)) return target;
  mkdirSync(target);
  const names = readdirSync(source).sort();
  for (let index = 0; index < count; index++) {
    const name = names[index % names.length];
    copyFileSync(join(source, name), join(target, `${index}${extname(name)}`));
  }
  return target;
}
