import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeLabels } from "thermologit/labels";
import { simulateScenes } from "thermologit/segment";
import { encodeFrameTiff } from "thermologit/thermal";
import { inTemporaryFolder, measureCommand, startTable } from "../harness.js";

// Words: any of `convert`, `measure`, `score` and `train`.

const WIDTH = 640;
/** Larger studies repeat these, since simulating a scene takes longer than any command does. */
const SCENES = 40;
const GROWTH = 10;

interface Study {
  readonly images: string;
  readonly labels: string;
  /** The labels of other scenes, under the same names. */
  readonly masks: string;
}

type Case = readonly [title: string, files: number, words: (study: Study, out: string) => string[]];

const CASES: readonly Case[] = [
  ...["csv", "tiff", "png"].map(
    (to): Case => [
      `convert --to ${to}`,
      40,
      ({ images }, out) => ["convert", images, "--to", to, "--out", out],
    ],
  ),
  ["measure", 40, ({ images, labels }, out) => ["measure", images, "--labels", labels, "--out", out]],
  [
    "measure --only table",
    40,
    ({ images, labels }, out) => ["measure", images, "--labels", labels, "--only", "table", "--out", out],
  ],
  ["score", 40, ({ masks, labels }) => ["score", masks, "--labels", labels]],
  [
    "train --quick --backbone none",
    4,
    ({ images, labels }, out) => [
      "train",
      images,
      "--labels",
      labels,
      "--quick",
      "--backbone",
      "none",
      "--out",
      out,
    ],
  ],
];

export async function run(words: string[]): Promise<void> {
  const chosen = CASES.filter(([title]) => words.length === 0 || words.includes(title.split(" ")[0]));
  console.log(`Whole commands on simulated float TIFFs of ${WIDTH} × ${0.75 * WIDTH} pixels.`);
  const printRow = startTable(
    "Command",
    "Files",
    "Seconds",
    "Peak MB",
    `Seconds for ${GROWTH} times as many`,
    "Peak MB",
  );
  await inTemporaryFolder(async (folder) => {
    const studyOf = studyWriter(folder);
    for (const [title, files, wordsOf] of chosen) {
      const figures = (count: number) =>
        inTemporaryFolder((out) => {
          const { seconds, megabytes } = measureCommand(...wordsOf(studyOf(count), join(out, "out")));
          return [seconds.toFixed(2), megabytes.toFixed(0)];
        });
      printRow(title, files, ...(await figures(files)), ...(await figures(GROWTH * files)));
    }
  });
}

function studyWriter(folder: string): (files: number) => Study {
  const scene = (index: number, extension: string) => join(folder, `${index % SCENES}.${extension}`);
  for (const [index, { frame, labels }] of simulateScenes(SCENES, { width: WIDTH }).entries()) {
    writeFileSync(scene(index, "tif"), encodeFrameTiff(frame));
    writeFileSync(scene(index, "png"), encodeLabels(labels));
  }
  return (files) => {
    const [images, labels, masks] = ["images", "labels", "masks"].map((name) =>
      join(folder, `${name}-${files}`),
    );
    const isNew = [images, labels, masks].map((path) => mkdirSync(path, { recursive: true })).some(Boolean);
    for (let index = 0; isNew && index < files; index++) {
      linkSync(scene(index, "tif"), join(images, `${index}.tif`));
      linkSync(scene(index, "png"), join(labels, `${index}.png`));
      linkSync(scene(index + 1, "png"), join(masks, `${index}.png`));
    }
    return { images, labels, masks };
  };
}
