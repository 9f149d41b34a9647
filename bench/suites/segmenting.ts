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
import { downloadWeights } from "thermologit/batch";
import { needsBackbone, parseSegmenter } from "thermologit/segment";
import {
  dataFolder,
  inTemporaryFolder,
  peerPython,
  peerScript,
  runCommand,
  runProgram,
  startTable,
} from "../harness.js";
import { FOREST_SETS, runForest, setFolder, trainedModel } from "../segmentation-sets.js";

// Words: any of the sets, `video` and `backbone`; `files=N`, `forest=N` (its files) and `frames=N`; `quick` for quick
// models. Models are taken from the folder THERMOLOGIT_TRAINED, and trained there if they are missing.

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
  const named = [...FOREST_SETS, "video", "backbone"].filter((part) => words.includes(part));
  const isChosen = (part: string) => named.length === 0 || named.includes(part);
  await inTemporaryFolder(async (scratch) => {
    const bench = { data, scratch, quick: words.includes("quick") };
    const files = count("files", 400);
    if (FOREST_SETS.some(isChosen))
      timeSets(bench, FOREST_SETS.filter(isChosen), files, count("forest", files));
    if (isChosen("video")) timeVideo(bench, count("frames", 600));
    if (isChosen("backbone")) await timeBackbone(bench, files);
  });
}

function timeSets(bench: Bench, sets: readonly string[], files: number, forestFiles: number): void {
  const python = forestFiles > 0 ? peerPython() : undefined;
  console.log(`Whole commands over ${files} files, the test images repeated; reading and writing included.`);
  if (python && forestFiles !== files) {
    console.log(`The forest ran on ${forestFiles} files, and its time, start-up too, is scaled to ${files}.`);
  }
  const printRow = startTable(
    ...["Frames a second", "Ours", "Forest", "Ours ÷ forest", "U-Net", "Ours ÷ U-Net"],
    "Ours with default outputs",
  );
  for (const set of sets) {
    const [images, model] = [copyImages(bench, set, files), modelOf(bench, set)];
    const [lean, full] = [LEAN, []].map(
      (outputs) => files / timeSegment(bench, images, "--model", model, ...outputs),
    );
    const peers = python
      ? [
          forestFiles / timeForest(bench, python, set, forestFiles),
          files / timeUNet(bench, python, images, model),
        ]
      : [Number.NaN, Number.NaN];
    printRow(
      set,
      lean.toFixed(0),
      ...peers.flatMap((rate) => [rate.toFixed(1), (lean / rate).toFixed(2)]),
      full.toFixed(0),
    );
  }
}

/** The whole command, against PyTorch's forward pass alone. The native runtime is used if it is in NODE_PATH. */
async function timeBackbone(bench: Bench, files: number): Promise<void> {
  const weights = await downloadWeights("backbone");
  const python = peerPython();
  const peer = python
    ? Number(runProgram(python, [peerScript("pretrained.py"), weights]).output)
    : Number.NaN;
  const printRow = startTable(
    `Milliseconds a frame, over ${files} files`,
    "Ours",
    "PyTorch",
    "PyTorch ÷ ours",
  );
  for (const training of ["default", "quick"] as const) {
    const { path } = trainedModel(bench.data, bench.scratch, "udder", training);
    if (!needsBackbone(parseSegmenter(readFileSync(path, "utf8")))) continue;
    const ours =
      (1000 * timeSegment(bench, copyImages(bench, "udder", files), "--model", path, ...LEAN)) / files;
    printRow(`udder, ${training}`, ours.toFixed(0), peer.toFixed(0), (peer / ours).toFixed(2));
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

function timeUNet({ scratch }: Bench, python: string, images: string, model: string): number {
  const [script, network] = [peerScript("u_net.py"), join(scratch, "u-net.onnx")];
  runProgram(python, [script, "build", model, network]);
  return runProgram(python, [script, "segment", images, model, network, join(scratch, "u-net")]).seconds;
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
