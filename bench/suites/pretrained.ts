import { readdirSync, readFileSync } from "node:fs";
import { parse } from "node:path";
import { downloadWeights, openBackbone, openOutliner } from "thermologit/batch";
import { decodeLabels, scoreMasks } from "thermologit/labels";
import type { Backbone, FeatureOptions, Precision } from "thermologit/pretrained";
import { type Example, embedFrame, segmentFrame, simulateScenes, trainSegmenter } from "thermologit/segment";
import { readFrame } from "thermologit/thermal";
import { dataFolder, peerPython, peerScript, runProgram, startTable } from "../harness.js";
import { setFolder } from "../segmentation-sets.js";
import { medianMilliseconds } from "../timing.js";

/** What makes the backbone faster. */
const LEVERS: readonly (Required<FeatureOptions> & { precision: Precision })[] = [
  { precision: "float32", size: 448, blocks: [6, 9, 12] },
  { precision: "int8", size: 448, blocks: [6, 9, 12] },
  { precision: "int8", size: 448, blocks: [4, 6, 8] },
  { precision: "int8", size: 336, blocks: [6, 9, 12] },
  { precision: "int8", size: 224, blocks: [6, 9, 12] },
];
const SETS = ["udder", "sea-ice", "aerial-cars"];
const IMAGES = 12;

/**
 * Words: `speed`, and `levers` for what each way of running the backbone costs in IoU. The native runtime is used if it
 * is installed or in NODE_PATH.
 */
export async function run(words: string[]): Promise<void> {
  if (words.length === 0 || words.includes("speed")) await timeNetworks();
  if (words.includes("levers")) await scoreLevers();
}

const describe = ({ precision, size, blocks }: (typeof LEVERS)[number]) =>
  `${precision}, ${size} pixels, ${Math.max(...blocks)} blocks`;

async function timeNetworks(): Promise<void> {
  const weights = await downloadWeights("backbone");
  await downloadWeights("outliner");
  const python = peerPython();
  const [{ frame }] = simulateScenes(1, { width: 640 });
  const picture = {
    ...frame,
    values: frame.values.map((degrees) => Math.max(0, Math.min(1, (degrees - 15) / 25))),
  };
  const printRow = startTable("Milliseconds for 640 × 480 pixels", "First call, with loading", "Later calls");
  async function time<Network>(
    name: string,
    open: () => Promise<Network> | Network,
    work: (network: Network) => unknown,
  ) {
    const start = performance.now();
    const network = await open();
    await work(network);
    printRow(
      name,
      (performance.now() - start).toFixed(0),
      (await medianMilliseconds(() => work(network))).toFixed(0),
    );
    return network;
  }

  if (python)
    printRow(
      "DINOv2 in PyTorch, float32, 448 pixels, 12 blocks",
      "",
      Number(runProgram(python, [peerScript("pretrained.py"), weights]).output).toFixed(0),
    );
  for (const lever of LEVERS) {
    const backbone = await time(
      `DINOv2, ${describe(lever)}`,
      () => openBackbone(lever),
      (network) => network.features(picture, lever),
    );
    await backbone.release();
  }
  const outliner = await time("SAM, preparing an image", openOutliner, (network) =>
    network.view(frame).prepare(),
  );
  const view = outliner.view(frame);
  await view.prepare();
  let clicks = 0;
  await time(
    "SAM, a click",
    () => view,
    () => view.outline({ points: [{ x: 320 + clicks++, y: 300 }] }, { zoom: false }),
  );
  await outliner.release();
}

/** The studio's live model, trained on half of some training images and scored on the other half. */
async function scoreLevers(): Promise<void> {
  const data = dataFolder();
  if (!data) return;
  await downloadWeights("backbone");
  const printRow = startTable("Held-out IoU", ...SETS);
  for (const lever of LEVERS) {
    const network = await openBackbone(lever);
    const backbone: Backbone = { ...network, features: (picture) => network.features(picture, lever) };
    const cells: string[] = [];
    for (const set of SETS) {
      const examples: Example[] = [];
      for (const file of readdirSync(setFolder(data, set, "train", "images")).slice(0, IMAGES)) {
        const frame = await readFrame(readFileSync(setFolder(data, set, "train", "images", file)));
        const labels = decodeLabels(
          readFileSync(setFolder(data, set, "train", "labels", `${parse(file).name}.png`)),
        );
        examples.push({ frame, labels, embedding: await embedFrame(backbone, frame) });
      }
      const halves = [0, 1].map((half) => examples.filter((_, i) => i % 2 === half));
      const pairs = halves.flatMap((half, i) => {
        const model = trainSegmenter(halves[1 - i], { live: true });
        return half.map(({ frame, labels, embedding }) => ({
          labels,
          mask: segmentFrame(model, frame, { embedding }).mask,
        }));
      });
      cells.push(scoreMasks(pairs).iou?.toFixed(3) ?? "");
    }
    printRow(describe(lever), ...cells);
    await network.release();
  }
}
