import { existsSync, readdirSync, readFileSync } from "node:fs";
import { parse } from "node:path";
import { mean, sum } from "d3-array";
import { downloadWeights, openOutliner } from "thermologit/batch";
import { type Bounds, boxOf, decodeInstances, decodeLabels, runsByClass } from "thermologit/labels";
import type { ImageView, PromptPoint } from "thermologit/pretrained";
import { readFrame } from "thermologit/thermal";
import { dataFolder, startTable } from "../harness.js";
import { setFolder } from "../segmentation-sets.js";

const SETS = ["udder", "motor", "aerial-cars"];
const CLICKS = 2;

interface Truth {
  readonly width: number;
  readonly height: number;
  /** 1 on the object. */
  readonly indexes: Uint8Array;
}

/**
 * Outlines each labelled object by itself, from its box and from one click, and then corrects it with simulated clicks.
 * Words: names of sets, and `train` for the images on which settings are chosen.
 */
export async function run(words: string[]): Promise<void> {
  const data = dataFolder();
  if (!data) return;
  await downloadWeights("outliner");
  const outliner = await openOutliner();
  const split = words.includes("train") ? "train" : "test";
  const named = words.filter((word) => word !== "train");
  console.log(`IoU on ${split} images: pooled over the objects, and in brackets their mean.`);
  const printRow = startTable(
    "Set",
    "Objects",
    "Box",
    "Box and one click",
    "Box and two clicks",
    "One click",
    "Two clicks",
    "Three clicks",
  );
  for (const set of named.length > 0 ? named : SETS) {
    const folder = (...parts: string[]) => setFolder(data, set, split, ...parts);
    const objects: Overlap[][] = [];
    for (const file of readdirSync(folder("images"))) {
      const view = outliner.view(await readFrame(readFileSync(folder("images", file))));
      for (const truth of objectsIn(folder, `${parse(file).name}.png`))
        objects.push([...(await corrected(view, truth, boundsOf(truth))), ...(await corrected(view, truth))]);
    }
    const cells = objects[0].map((_, step) => {
      const overlaps = objects.map((steps) => steps[step]);
      const pooled = sum(overlaps, ({ both }) => both) / sum(overlaps, ({ either }) => either);
      return `${pooled.toFixed(3)} (${mean(overlaps, ({ both, either }) => both / either)?.toFixed(3)})`;
    });
    printRow(set, objects.length, ...cells);
  }
  await outliner.release();
}

function objectsIn(folder: (...parts: string[]) => string, file: string): Truth[] {
  const labels = existsSync(folder("instances"))
    ? decodeInstances(readFileSync(folder("instances", file)))
    : decodeLabels(readFileSync(folder("labels", file)));
  const numbers = labels.objects ?? labels.indexes;
  return [...new Set(numbers)]
    .filter((number) => number > 0)
    .map((number) => ({ ...labels, indexes: labels.indexes.map((_, i) => Number(numbers[i] === number)) }));
}

function boundsOf(truth: Truth): Bounds {
  const { x, y, width, height } = boxOf(runsByClass(truth)[1]);
  return [x, y, x + width, y + height];
}

interface Overlap {
  readonly both: number;
  readonly either: number;
}

/** How the outline fits after the box, or else after a first click, and after each further click. */
async function corrected(view: ImageView, truth: Truth, box?: Bounds): Promise<Overlap[]> {
  const points = box ? [] : deepestError(truth, new Uint8Array(truth.indexes.length));
  const overlaps: Overlap[] = [];
  for (let clicks = 0; clicks <= CLICKS; clicks++) {
    const { mask, pixels } = await view.outline({ box, points });
    let both = 0;
    let labelled = 0;
    for (let i = 0; i < mask.length; i++) {
      both += mask[i] & truth.indexes[i];
      labelled += truth.indexes[i];
    }
    overlaps.push({ both, either: pixels + labelled - both });
    if (clicks < CLICKS) points.push(...deepestError(truth, mask));
  }
  return overlaps;
}

/** A click in the middle of the largest error: its pixel furthest from any other kind, by chamfer distance. */
function deepestError({ width, height, indexes }: Truth, mask: Uint8Array): PromptPoint[] {
  const wrong: number[] = [];
  for (let i = 0; i < mask.length; i++) if (mask[i] !== indexes[i]) wrong.push(i);
  const depths = new Float32Array(mask.length);
  for (const i of wrong) depths[i] = Infinity;
  for (const direction of [-1, 1]) {
    for (const i of direction < 0 ? wrong : wrong.toReversed()) {
      for (const [dx, dy] of [
        [1, 0],
        [-1, 1],
        [0, 1],
        [1, 1],
      ]) {
        const x = (i % width) + direction * dx;
        const y = Math.floor(i / width) + direction * dy;
        const isAlike = x >= 0 && x < width && y >= 0 && y < height && indexes[y * width + x] === indexes[i];
        depths[i] = Math.min(depths[i], (isAlike ? depths[y * width + x] : 0) + Math.hypot(dx, dy));
      }
    }
  }
  if (wrong.length === 0) return [];
  const deepest = wrong.reduce((a, b) => (depths[b] > depths[a] ? b : a));
  return [
    { x: (deepest % width) + 0.5, y: Math.floor(deepest / width) + 0.5, inside: indexes[deepest] === 1 },
  ];
}
