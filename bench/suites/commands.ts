import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeLabels, formatRois, type Roi } from "thermologit/labels";
import { simulateScenes } from "thermologit/segment";
import { encodeFrameTiff } from "thermologit/thermal";
import { inTemporaryFolder, measureCommand, runCommand, runProgram, startTable } from "../harness.js";

// Words: only the commands that contain one of them are run. Those with video need FFmpeg.

const SIZE = { width: 640, height: 480 };
/** Larger studies repeat these, since simulating a scene takes longer than any command does. */
const SCENES = 40;
const GROWTH = 10;

/** A word in capitals stands for that part of the study. */
const COMMANDS = [
  "convert IMAGES --to tiff",
  "convert IMAGES --to png",
  "convert IMAGES --to csv",
  "measure IMAGES --labels LABELS",
  "measure IMAGES --labels LABELS --only table",
  "measure IMAGES --labels LABELS --split --also instances",
  "measure IMAGES --labels LABELS --also xlsx,coco,labelme,geojson",
  "measure IMAGES --rois ROIS --metadata LOG",
  "measure IMAGES --rois ROIS --also video",
  "measure VIDEO --rois ROIS --only table,report",
  "segment IMAGES",
  "segment IMAGES --above 30 --split",
  "score MASKS --labels LABELS",
  "score MASKS --labels LABELS --images IMAGES",
];

export async function run(words: string[]): Promise<void> {
  const chosen = COMMANDS.filter((line) => words.length === 0 || words.some((word) => line.includes(word)));
  console.log(`Whole commands on simulated float TIFFs of ${SIZE.width} × ${SIZE.height} pixels.`);
  const counts = [SCENES, GROWTH * SCENES];
  const printRow = startTable("Command", ...counts.flatMap((count) => [`${count} frames, s`, "Peak MB"]));
  await inTemporaryFolder(async (folder) => {
    writeScenes(folder);
    const hasVideo = chosen.some((line) => line.includes("VIDEO"));
    const studies = counts.map((count) => writeStudy(folder, count, hasVideo));
    for (const line of chosen) {
      const figures: string[] = [];
      for (const study of studies) {
        await inTemporaryFolder((out) => {
          const command = line.split(" ").map((word) => study[word] ?? word);
          const { seconds, megabytes } = measureCommand(
            ...command,
            ...(line.startsWith("score") ? [] : ["--out", out]),
          );
          figures.push(seconds.toFixed(2), megabytes.toFixed(0));
        });
      }
      printRow(`\`${line}\``, ...figures);
    }
  });
}

function writeScenes(folder: string): void {
  for (const [index, { frame, labels }] of simulateScenes(SCENES, SIZE).entries()) {
    writeFileSync(join(folder, `${index}.tif`), encodeFrameTiff(frame));
    writeFileSync(join(folder, `${index}.png`), encodeLabels(labels));
  }
}

function writeStudy(folder: string, count: number, hasVideo: boolean): Record<string, string> {
  const at = (name: string) => join(folder, `${count}-${name}`);
  const scene = (index: number, extension: string) => join(folder, `${index % SCENES}.${extension}`);
  const [IMAGES, LABELS, MASKS] = ["images", "labels", "masks"].map(at);
  const [ROIS, LOG, VIDEO] = ["rois.json", "log.csv", "video.mp4"].map(at);
  for (const path of [IMAGES, LABELS, MASKS]) mkdirSync(path);
  const log = ["file,animal"];
  for (let index = 0; index < count; index++) {
    linkSync(scene(index, "tif"), join(IMAGES, `${index}.tif`));
    linkSync(scene(index, "png"), join(LABELS, `${index}.png`));
    // The labels of another scene, under the same name.
    linkSync(scene(index + 1, "png"), join(MASKS, `${index}.png`));
    log.push(`${index}.tif,cow ${index % 8}`);
  }
  writeFileSync(LOG, log.join("\n"));
  writeFileSync(ROIS, formatRois(ellipses(), SIZE));
  if (hasVideo) {
    runCommand("convert", IMAGES, "--to", "png", "--bare", "--out", at("pictures"));
    runProgram("ffmpeg", ["-i", join(at("pictures"), "%d.png"), "-pix_fmt", "yuv420p", VIDEO]);
  }
  return { IMAGES, LABELS, MASKS, ROIS, LOG, VIDEO };
}

/** Twenty, in a grid. */
function ellipses(): Roi[] {
  return Array.from({ length: 20 }, (_, i): Roi => {
    const corner = (inset: number) => [128 * (i % 5) + inset, 120 * Math.floor(i / 5) + inset] as const;
    return { name: `region ${i + 1}`, kind: "ellipse", points: [corner(10), corner(110)] };
  });
}
